package worker

import (
	"slices"
	"time"

	"github.com/dop251/goja"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/workerhost/internal/js"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

func (w *worker) inspect(c *call) {
	code, sourceMap, err := wire.Cut(c.Arguments)
	realm.Must(err)
	w.answer(c, wire.KindResult, wire.Encode(wire.Inspected{
		Definitions: w.listDefinitions(), MissingGlobals: js.MissingGlobals(w.realm, string(code), sourceMap),
	}))
}

func (w *worker) listDefinitions() (definitions []wire.Definition) {
	// The SDK converts each schema twice, to find the defaults that change. A clock that leaps shows those that follow the date.
	const leap = (400*24+1)*time.Hour + 61*time.Second
	now := time.Now()
	w.realm.VM.SetTimeSource(func() time.Time {
		now = now.Add(leap)
		return now
	})
	defer w.realm.VM.SetTimeSource(time.Now)

	keys := w.listFunctions("aiTools")
	for i, key := range keys {
		tool, _ := w.member("aiTools", key)
		declare, defined := goja.AssertFunction(property(tool, "__sidecarDeclare"))
		if !defined || slices.Index(keys, key) < i {
			continue
		}
		definition := wire.Definition{Key: key}
		if text, err := declare(tool); err != nil {
			definition.Error = w.describeError(err).Message
		} else if definition.Declaration = jsontext.Value(text.String()); !definition.Declaration.IsValid() {
			definition.Declaration, definition.Error = nil, "its definition is not well-formed JSON"
		}
		definitions = append(definitions, definition)
	}
	return definitions
}

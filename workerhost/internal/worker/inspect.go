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
	found := wire.Inspected{Definitions: w.listDefinitions()}
	if len(c.Arguments) > 0 {
		code, sourceMap, err := wire.Cut(c.Arguments)
		realm.Must(err)
		found.MissingGlobals = js.MissingGlobals(w.realm, string(code), sourceMap)
	}
	w.answer(c, wire.KindResult, wire.Encode(found))
}

// declarerOf is the function that gives a tool's declaration. It is nil unless the tool came from defineTool.
func (w *worker) declarerOf(key string) goja.Callable {
	tool, _ := w.member("aiTools", key)
	declare, _ := goja.AssertFunction(property(tool, "__sidecarDeclare"))
	return declare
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
		declare := w.declarerOf(key)
		if declare == nil || slices.Index(keys, key) < i {
			continue
		}
		definition := wire.Definition{Key: key}
		if text, err := declare(goja.Undefined()); err != nil {
			definition.Error = w.describeError(err).Message
		} else if definition.Declaration = jsontext.Value(text.String()); !definition.Declaration.IsValid() {
			definition.Declaration, definition.Error = nil, "its definition is not well-formed JSON"
		}
		definitions = append(definitions, definition)
	}
	return definitions
}

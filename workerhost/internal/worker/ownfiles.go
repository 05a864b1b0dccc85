package worker

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// askForOwnFile is how Node's fs reads the plugin's folder, which the sandbox hides.
func (w *worker) askForOwnFile(verb, name string) (value, data []byte, err error) {
	reply, failure := w.ask(wire.Request{Method: wire.OwnFile, Arguments: []jsontext.Value{wire.Encode(verb), wire.Encode(name)}})
	if failure != nil {
		return nil, nil, errors.New(failure.Message)
	}
	return reply.Value, reply.Data, nil
}

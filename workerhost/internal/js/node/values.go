package node

import (
	"bytes"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/web"
)

func (p *platform) view(value goja.Value) []byte { return web.View(p.Realm, value) }

func (p *platform) arrayBuffer(data []byte) goja.Value {
	return p.VM.ToValue(p.VM.NewArrayBuffer(data))
}

func (p *platform) valueNatives() natives {
	return natives{
		"kind": func(call goja.FunctionCall) goja.Value {
			return p.VM.ToValue(web.Kind(call.Argument(0).(*goja.Object)))
		},
		"promiseState": func(call goja.FunctionCall) goja.Value { return web.PromiseState(p.Realm, call.Argument(0)) },
		"callers":      p.callers,
		"sameBytes": func(call goja.FunctionCall) goja.Value {
			return p.VM.ToValue(bytes.Equal(p.view(call.Argument(0)), p.view(call.Argument(1))))
		},
	}
}

func (p *platform) isUTF8(call goja.FunctionCall) goja.Value {
	return p.VM.ToValue(utf8.Valid(p.view(call.Argument(0))))
}

package web

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// is reports whether value exports as a T, without the deep copy that Export makes of other objects.
func is[T any](value goja.Value) bool { return value.ExportType() == reflect.TypeFor[T]() }

// view returns the memory of a Uint8Array.
func (p *platform) view(value goja.Value) []byte {
	if !is[[]byte](value) {
		p.Throw("TypeError", "Expected a Buffer or a Uint8Array")
	}
	if value.(*goja.Object).Get("byteLength").ToInteger() == 0 {
		return nil // it may be detached, and then Export panics
	}
	return value.Export().([]byte)
}

// arrayBuffer gives data to JavaScript.
func (p *platform) arrayBuffer(data []byte) goja.Value {
	return p.VM.ToValue(p.VM.NewArrayBuffer(data))
}

// kind names the built-in type of an object, whatever its prototype says.
func (p *platform) kind(call goja.FunctionCall) goja.Value {
	object := call.Argument(0).(*goja.Object)
	switch {
	case is[goja.Proxy](object):
		return p.VM.ToValue("Proxy")
	case is[goja.ArrayBuffer](object):
		return p.VM.ToValue("ArrayBuffer")
	}
	return p.VM.ToValue(object.ClassName())
}

func define(holder *goja.Object, name string, value goja.Value) {
	realm.Must(holder.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

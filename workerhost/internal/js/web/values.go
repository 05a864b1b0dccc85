package web

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// is reports whether value exports as a T, without the deep copy that Export makes of other objects.
func is[T any](value goja.Value) bool { return value.ExportType() == reflect.TypeFor[T]() }

func (p *platform) view(value goja.Value) []byte { return View(p.Realm, value) }

// View returns the memory of a Uint8Array, and throws for any other value.
func View(r *realm.Realm, value goja.Value) []byte {
	if !is[[]byte](value) {
		r.Throw("TypeError", "Expected a Buffer or a Uint8Array")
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

func (p *platform) kind(call goja.FunctionCall) goja.Value {
	return p.VM.ToValue(Kind(call.Argument(0).(*goja.Object)))
}

// Kind names the built-in type of an object, whatever its prototype says.
func Kind(object *goja.Object) string {
	switch {
	case is[goja.Proxy](object):
		return "Proxy"
	case is[goja.ArrayBuffer](object):
		return "ArrayBuffer"
	}
	return object.ClassName()
}

// PromiseState gives a promise's state and result, and undefined for any other value.
func PromiseState(r *realm.Realm, value goja.Value) goja.Value {
	if !is[*goja.Promise](value) {
		return goja.Undefined()
	}
	promise := value.Export().(*goja.Promise)
	return r.VM.NewArray(int(promise.State()), promise.Result())
}

func define(holder *goja.Object, name string, value goja.Value) {
	realm.Must(holder.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

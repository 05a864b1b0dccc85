// Package es adds the ECMAScript built-ins that goja lacks, and corrects those that it gets wrong.
package es

import (
	"embed"
	"reflect"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

//go:embed dist
var scripts embed.FS

// native is a built-in function.
type native = func(goja.FunctionCall) goja.Value

// Install must run before any plugin code, because it keeps goja's own functions for later.
func Install(r *realm.Realm) *Proxies {
	global := r.VM.GlobalObject()
	lazy := func(holder *goja.Object, part string, names ...string) {
		r.Lazy(holder, func() *goja.Object { return load(r, part, nil) }, names...)
	}
	lazy(global, "disposal", "DisposableStack", "AsyncDisposableStack", "SuppressedError")
	lazy(member(global, "Array"), "async", "fromAsync")
	lazy(member(global, "Promise"), "async", "allKeyed", "allSettledKeyed")
	lazy(member(member(global, "Iterator"), "prototype"), "iterator", "chunks", "windows", "includes", "join")
	r.Lazy(global, func() *goja.Object { return load(r, "weak", weakNatives(r)) }, "WeakRef", "FinalizationRegistry")

	realm.Must(global.Delete("GoError")) // goja's own, and no part of the language
	installSort(r, member(member(global, "Array"), "prototype"))
	installTypedArrays(r)
	installEquality(r)
	installShift(r)
	installParseInt(r)
	installJSONParse(r)
	installJSONStringify(r)
	installHoles(r)
	installDescriptors(r)
	installLongStrings(r)
	proxies := installProxies(r)
	installNumber(r, proxies)
	installDate(r, proxies)
	return proxies
}

func load(r *realm.Realm, part string, natives any) *goja.Object {
	script, err := scripts.ReadFile("dist/" + part + ".js")
	realm.Must(err)
	return r.Part(part, string(script), natives)
}

func member(holder *goja.Object, name string) *goja.Object { return holder.Get(name).(*goja.Object) }

// isArray is false for a proxy of one.
func isArray(value goja.Value) bool { return value.ExportType() == reflect.TypeFor[[]any]() }

// builtIn returns the Go function behind one of goja's own methods.
func builtIn(holder *goja.Object, name string) native { return holder.Get(name).Export().(native) }

// replace swaps a method that exists, which keeps its attributes.
func replace(r *realm.Realm, holder *goja.Object, name string, length int, method native) {
	realm.Must(holder.Set(name, r.Function(name, length, method)))
}

// wrap puts a function in front of one of goja's own methods.
func wrap(r *realm.Realm, holder *goja.Object, name string, method func(original native, call goja.FunctionCall) goja.Value) {
	original, length := builtIn(holder, name), member(holder, name).Get("length").ToInteger()
	replace(r, holder, name, int(length), func(call goja.FunctionCall) goja.Value { return method(original, call) })
}

// callable returns a function that calls value and lets its exceptions through, or nil.
func callable(value goja.Value) native {
	call, ok := goja.AssertFunction(value)
	if !ok {
		return nil
	}
	if direct, ok := value.Export().(native); ok { // all but proxies, at a fraction of the cost
		return direct
	}
	return func(c goja.FunctionCall) goja.Value {
		result, err := call(c.This, c.Arguments...)
		realm.Must(err)
		return result
	}
}

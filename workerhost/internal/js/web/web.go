// Package web adds the globals that plugins know from browsers and Bun. Each is built on first use.
package web

import (
	"embed"
	"reflect"
	"time"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

//go:embed dist
var scripts embed.FS

// natives are the Go functions that a script sees as its variable "native".
type natives map[string]func(goja.FunctionCall) goja.Value

// Install defines the globals.
func Install(r *realm.Realm) {
	global := r.VM.GlobalObject()
	realm.Must(global.Set("self", global))
	realm.Must(global.Set("global", global))
	r.Lazy(global, func() *goja.Object { return newConsole(r) }, "console")
	r.Lazy(global, func() *goja.Object { return load(r, "timers", timerNatives(r)) },
		"setTimeout", "setInterval", "setImmediate", "clearTimeout", "clearInterval", "clearImmediate", "queueMicrotask", "reportError")
}

// load runs dist/NAME.js and returns its exports.
func load(r *realm.Realm, name string, functions natives) *goja.Object {
	script, err := scripts.ReadFile("dist/" + name + ".js")
	realm.Must(err)
	native := r.VM.CreateObject(nil)
	for key, function := range functions {
		realm.Must(native.Set(key, function))
	}
	return r.Part(name, string(script), native)
}

// invoke calls a function from inside a native one, and passes on what it throws.
func invoke(function goja.Value, args ...goja.Value) goja.Value {
	call, _ := goja.AssertFunction(function)
	result, err := call(goja.Undefined(), args...)
	realm.Must(err)
	return result
}

func define(holder *goja.Object, name string, value goja.Value) {
	realm.Must(holder.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

// named wraps a Go function, which would otherwise show its Go name.
func named(r *realm.Realm, name string, function func(goja.FunctionCall) goja.Value) *goja.Object {
	object := r.VM.ToValue(function).(*goja.Object)
	realm.Must(object.DefineDataProperty("name", r.VM.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return object
}

// is reports whether value exports as a T, without the deep copy that Export makes of other objects.
func is[T any](value goja.Value) bool { return value.ExportType() == reflect.TypeFor[T]() }

// clock returns a function that gives the milliseconds since now.
func clock(r *realm.Realm) func(goja.FunctionCall) goja.Value {
	origin := time.Now()
	return func(goja.FunctionCall) goja.Value {
		return r.VM.ToValue(float64(time.Since(origin)) / float64(time.Millisecond))
	}
}

// Package realm is a goja runtime with an event loop, and the means to add globals that cost nothing until they are used.
package realm

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/jsonvalue"
)

// maxCallDepth lets recursion 5,000 deep work. Much deeper, and an overflow
// through built-ins takes seconds to unwind.
const maxCallDepth = 6000

// Hooks connect a realm to whoever runs it. Log and Uncaught are required.
type Hooks struct {
	// Log takes one entry of the plugin's log. level is debug, info, warn or error.
	Log func(level, message string)
	// Uncaught takes an exception that no JavaScript caught, and the owner of the code that threw.
	Uncaught func(owner any, err error)
	// Resumed is told when a promise reaction goes on with another owner's work.
	Resumed func(owner any)
	// Machine serves WebAssembly.
	Machine Machine
	// Waits is told when a timer is set.
	Waits func()
}

// Realm belongs to one goroutine.
type Realm struct {
	Hooks
	VM *goja.Runtime
	// JSON holds on to built-ins from before any plugin code could change them.
	JSON *jsonvalue.Codec
	// RegExpLiteral returns a function that evaluates a literal. Package regex sets it.
	RegExpLiteral func(source, flags string) func() goja.Value

	owners      ownerTracker
	lazyGetters []goja.Value
	timers      timerQueue
	provided    map[string]func() *goja.Object
}

// New returns a realm with only goja's own globals.
func New(hooks Hooks) *Realm {
	r := &Realm{Hooks: hooks, VM: goja.New()}
	r.VM.SetParserOptions(parser.WithDisableSourceMaps) // or a comment in eval'd code would name a file to open
	r.VM.SetMaxCallStackSize(maxCallDepth)
	r.VM.SetFieldNameMapper(opaque{})
	r.JSON = jsonvalue.NewCodec(r.VM)
	r.owners.resumed = hooks.Resumed
	r.VM.SetAsyncContextTracker(&r.owners)
	return r
}

// opaque hides the fields and methods of every Go value. A plugin that replaces a built-in can catch what our scripts hold.
type opaque struct{}

func (opaque) FieldName(reflect.Type, reflect.StructField) string { return "" }
func (opaque) MethodName(reflect.Type, reflect.Method) string     { return "" }

// Lazy defines properties of holder whose values come from the object that load
// returns. load runs at most once, when one of them is first read. They then
// become ordinary properties, as they do when a plugin assigns to one.
func (r *Realm) Lazy(holder *goja.Object, load func() *goja.Object, names ...string) {
	var loaded *goja.Object
	for _, name := range names {
		settle := func(target *goja.Object, value goja.Value) goja.Value {
			// This fails on a frozen holder, where the accessor goes on answering.
			_ = target.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE)
			return value
		}
		get := func(goja.FunctionCall) goja.Value {
			if loaded == nil {
				loaded = load()
			}
			return settle(holder, loaded.Get(name))
		}
		set := func(call goja.FunctionCall) goja.Value { return settle(call.This.ToObject(r.VM), call.Argument(0)) }
		getter := r.VM.ToValue(get)
		r.lazyGetters = append(r.lazyGetters, getter)
		Must(holder.DefineAccessorProperty(name, getter, r.VM.ToValue(set), goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
}

// LoadIfLazy runs a getter if it is one that Lazy defined, and reports whether it was.
func (r *Realm) LoadIfLazy(getter goja.Value) bool {
	function, ok := getter.(*goja.Object)
	if !ok || !slices.Contains(r.lazyGetters, getter) {
		return false
	}
	function.Export().(func(goja.FunctionCall) goja.Value)(goja.FunctionCall{})
	return true
}

// Provide offers an object to bundled code, which gets it from __sidecar(name), and to Provided.
// load runs when it is first asked for. A plugin can call __sidecar too, so the object must guard itself.
func (r *Realm) Provide(name string, load func() *goja.Object) {
	if r.provided == nil {
		r.provided = map[string]func() *goja.Object{}
	}
	var loaded *goja.Object
	r.provided[name] = func() *goja.Object {
		if loaded == nil {
			loaded = load()
		}
		return loaded
	}
}

// Provides reports whether Provide was called with a name.
func (r *Realm) Provides(name string) bool { return r.provided[name] != nil }

// Provided returns what Provide offers under a name. Call it only from a function that JavaScript called.
func (r *Realm) Provided(name string) *goja.Object {
	load := r.provided[name]
	if load == nil {
		r.Throw("TypeError", "the host provides no "+name)
	}
	return load()
}

// Amend changes one of goja's own globals when it is first read.
func (r *Realm) Amend(name string, change func(*goja.Object)) {
	object := r.VM.Get(name).(*goja.Object)
	r.Lazy(r.VM.GlobalObject(), func() *goja.Object {
		change(object)
		holder := r.VM.NewObject()
		Must(holder.Set(name, object))
		return holder
	}, name)
}

// Part runs an embedded script that "make js" bundled, and returns its exports.
// The script sees native as its variable of that name. A failure is thrown into
// the JavaScript that is running.
func (r *Realm) Part(name, script string, native any) *goja.Object {
	wrapper, err := r.VM.RunScript("sidecar:"+name, script)
	Must(err)
	run, _ := goja.AssertFunction(wrapper)
	exports, err := run(goja.Undefined(), r.VM.ToValue(native))
	Must(err)
	return exports.ToObject(r.VM)
}

// Function wraps a Go function that plugins can see, which would otherwise show its Go name.
func (r *Realm) Function(name string, length int, function func(goja.FunctionCall) goja.Value) *goja.Object {
	object := r.VM.ToValue(function).(*goja.Object)
	Must(object.DefineDataProperty("name", r.VM.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	Must(object.DefineDataProperty("length", r.VM.ToValue(length), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return object
}

// Throw throws a new error of a global class, such as RangeError. Call it only from a function that JavaScript called.
func (r *Realm) Throw(class, message string) {
	thrown, err := r.VM.New(r.VM.Get(class), r.VM.ToValue(message))
	Must(err)
	panic(thrown)
}

// Must passes an error from goja on to the JavaScript that is running.
func Must(err error) {
	if err != nil {
		panic(err)
	}
}

// Package wasm adds the WebAssembly global, on wazero's compiler. src/api.ts has the classes and
// checks their arguments, and this package does the work. Nothing is built before its first use.
package wasm

import (
	_ "embed"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/wasm/format"
)

//go:embed dist/api.js
var script string

// platform is the WebAssembly of one realm.
type platform struct {
	*realm.Realm
	// script has the exports of src/api.ts.
	script  *goja.Object
	started *engine

	// depth counts the calls into WebAssembly that are under way.
	depth int
	// thrown is what an imported function threw, on its way through WebAssembly's frames.
	thrown any
	// lastHandle is the newest externref.
	lastHandle uintptr
	// unswept are the groups that were given an externref in the calls under way.
	unswept []*group
}

// Install defines the global.
func Install(r *realm.Realm) {
	r.Lazy(r.VM.GlobalObject(), func() *goja.Object {
		p := &platform{Realm: r}
		p.script = r.Part("wasm", script, map[string]func(goja.FunctionCall) goja.Value{
			"validate": p.validate, "compile": p.compile, "describe": p.describe, "customSections": p.customSections,
			"instantiate": p.instantiate, "define": p.define,
			"buffer": p.buffer, "growMemory": p.growMemory,
			"length": p.length, "getElement": p.getElement, "setElement": p.setElement, "growTable": p.growTable,
			"getValue": p.getValue, "setValue": p.setValue,
		})
		return p.script
	}, "WebAssembly")
}

func (p *platform) engine() *engine {
	if p.started == nil {
		started, err := newEngine(p.Machine)
		if err != nil {
			p.Throw("Error", err.Error())
		}
		if p.Machine != nil {
			p.Machine.Starting()
		}
		p.started = started
	}
	return p.started
}

// call runs a function that the script exports.
func (p *platform) call(name string, arguments ...goja.Value) goja.Value {
	return p.callable(p.script.Get(name))(goja.FunctionCall{This: goja.Undefined(), Arguments: arguments})
}

// callable returns a function's code, which throws by panicking. That is several times faster than a goja.Callable.
func (p *platform) callable(function goja.Value) func(goja.FunctionCall) goja.Value {
	if function.ExportType() == reflect.TypeFor[func(goja.FunctionCall) goja.Value]() {
		if code, ok := function.Export().(func(goja.FunctionCall) goja.Value); ok {
			return code
		}
	}
	guarded, _ := goja.AssertFunction(function)
	return func(call goja.FunctionCall) goja.Value {
		result, err := guarded(call.This, call.Arguments...)
		realm.Must(err)
		return result
	}
}

// fail throws a CompileError, a LinkError or a RuntimeError.
func (p *platform) fail(class, message string) {
	thrown, err := p.VM.New(p.script.Get(class), p.VM.ToValue(message))
	realm.Must(err)
	panic(thrown)
}

// sealed is how the script holds a module, a function or an entity. A plugin that replaces WeakMap's methods sees
// what the script holds, and goja would let it change any exported field, such as a type that guards a pointer.
type sealed struct{ content any }

func (p *platform) seal(content any) goja.Value { return p.VM.ToValue(&sealed{content}) }

func unseal(value goja.Value) any {
	if box, ok := value.Export().(*sealed); ok {
		return box.content
	}
	return nil
}

// held returns what is behind an object of ours, or nil.
func (p *platform) held(value goja.Value) any { return unseal(p.call("held", value)) }

// bytesOf views the memory of a Uint8Array.
func bytesOf(value goja.Value) []byte { return value.Export().([]byte) }

func (p *platform) validate(call goja.FunctionCall) goja.Value {
	return p.VM.ToValue(p.engine().valid(bytesOf(call.Argument(0))))
}

func (p *platform) compile(call goja.FunctionCall) goja.Value {
	compiled, err := p.engine().compile(bytesOf(call.Argument(0)))
	if err != nil {
		p.fail("CompileError", err.Error())
	}
	return p.seal(compiled)
}

// describe lists a module's imports and its exports.
func (p *platform) describe(call goja.FunctionCall) goja.Value {
	var imports, exports []any
	outline := unseal(call.Argument(0)).(*module)
	for _, each := range outline.Imports {
		imports = append(imports, p.VM.NewArray(each.Module, each.Name, each.Kind.String()))
	}
	for _, each := range outline.Exports {
		exports = append(exports, p.VM.NewArray(each.Name, each.Kind.String()))
	}
	return p.VM.NewArray(p.VM.NewArray(imports...), p.VM.NewArray(exports...))
}

func (p *platform) customSections(call goja.FunctionCall) goja.Value {
	var found []any
	for _, section := range unseal(call.Argument(0)).(*module).Customs {
		if section.Name == call.Argument(1).String() {
			found = append(found, p.VM.NewArrayBuffer(slices.Clone(section.Data)))
		}
	}
	return p.VM.NewArray(found...)
}

// define makes a table, a memory or a global for its constructor.
func (p *platform) define(call goja.FunctionCall) goja.Value {
	description, first := call.Argument(1).(*goja.Object), call.Argument(2)
	number := func(name string) int64 {
		if value := description.Get(name); value != nil {
			return value.ToInteger()
		}
		return 0
	}
	made := p.newEntity(format.Entity{
		Kind: format.Kind(number("kind")), Type: format.Type(number("type")), Mutable: number("mutable") != 0,
		Limits: format.Limits{Min: uint32(number("initial")), Max: uint32(number("maximum")), HasMax: number("hasMaximum") != 0},
	}, first)
	made.object = call.Argument(0)
	return p.seal(made)
}

package js

import (
	"errors"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// Module is a compiled plugin in a realm.
type Module struct {
	realm     *realm.Realm
	code      string
	sourceMap []byte
}

// NewModule takes the code and the source map of a compile.Bundle.
func NewModule(r *realm.Realm, code string, sourceMap []byte) *Module {
	return &Module{realm: r, code: code, sourceMap: sourceMap}
}

// Evaluate runs the module's top-level code. The promise settles when that code
// has finished, and loaded has then been given the exports unless it threw.
func (m *Module) Evaluate(loaded func(exports *goja.Object)) (promise goja.Value, err error) {
	vm := m.realm.VM
	wrapper, err := vm.RunScript("plugin", m.code)
	if err != nil {
		return nil, err
	}
	run, _ := goja.AssertFunction(wrapper)
	return run(goja.Undefined(), vm.ToValue(func(call goja.FunctionCall) goja.Value {
		loaded(call.Argument(0).ToObject(vm))
		return nil
	}))
}

// Thrown describes an exception in the author's terms.
type Thrown struct {
	// Name is the error's class, and empty when something else was thrown.
	Name    string
	Message string
	// Stack has one "at" line for each call, with the author's own files and lines.
	Stack string
	// File, Line and Column locate the innermost call in the author's code, if any.
	File         string
	Line, Column int
}

// Describe explains a thrown value. It may run the value's getters, and never panics.
func (m *Module) Describe(value goja.Value) (thrown Thrown) {
	if m.realm.VM.Try(func() {
		thrown.Message = value.String()
		if object, ok := value.(*goja.Object); ok && object.Get("message") != nil {
			thrown.Message = object.Get("message").String()
		}
	}) != nil {
		thrown.Message = "an exception that cannot be printed"
	}
	return thrown
}

// DescribeError explains an error that goja returned: an exception, a stack overflow or a syntax error.
func (m *Module) DescribeError(err error) Thrown {
	if _, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return Thrown{Name: "RangeError", Message: "Maximum call stack size exceeded (stack overflow)"}
	}
	if exception, ok := errors.AsType[*goja.Exception](err); ok {
		return m.Describe(exception.Value())
	}
	return Thrown{Message: err.Error()}
}

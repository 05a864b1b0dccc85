package js

import (
	"errors"
	"fmt"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/go-sourcemap/sourcemap"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/mathfn"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/regex"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/syntax"
)

// generatedFile is where stack traces place code that no source map covers.
const generatedFile = "sidecar:bundle"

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
	program, lifted, err := m.compile()
	if err != nil {
		return nil, err
	}
	wrapper, err := vm.RunProgram(program)
	if err != nil {
		return nil, err
	}
	run, _ := goja.AssertFunction(wrapper)
	done := vm.ToValue(func(call goja.FunctionCall) goja.Value {
		loaded(call.Argument(0).ToObject(vm))
		return goja.Undefined()
	})
	return run(goja.Undefined(), append([]goja.Value{done}, lifted...)...)
}

// compile returns the wrapper function's program, and its arguments after the first.
func (m *Module) compile() (*goja.Program, []goja.Value, error) {
	var origins *sourcemap.Consumer
	if len(m.sourceMap) > 0 {
		var err error
		if origins, err = sourcemap.Parse("", m.sourceMap); err != nil {
			return nil, nil, fmt.Errorf("the plugin's source map is damaged: %w", err)
		}
	}
	tree, err := goja.Parse(generatedFile, m.code, parser.WithDisableSourceMaps)
	if err != nil {
		if fault, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok && fault.File != nil {
			fault.File.SetSourceMap(origins)
		}
		return nil, nil, err
	}
	tree.File.SetSourceMap(origins)
	wrapper := wrapperOf(tree)
	if wrapper == nil {
		return nil, nil, errors.New("the plugin's compiled code is damaged")
	}
	lifted := []goja.Value{regex.LiftLiterals(m.realm, wrapper), mathfn.LiftPowers(m.realm, wrapper)}
	syntax.Mend(wrapper)
	program, err := goja.CompileAST(tree, false)
	return program, lifted, err
}

func wrapperOf(tree *ast.Program) (wrapper *ast.FunctionLiteral) {
	if len(tree.Body) == 1 {
		if statement, ok := tree.Body[0].(*ast.ExpressionStatement); ok {
			wrapper, _ = statement.Expression.(*ast.FunctionLiteral)
		}
	}
	return wrapper
}

package js

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/go-json-experiment/json"
	"github.com/go-sourcemap/sourcemap"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/syntax"
)

// generatedFile is where stack traces place code that no source map covers.
const generatedFile = "sidecar:bundle"

// largeMap is the size of source map from which it pays to share positions.
const largeMap = 16 << 10

var errDamaged = errors.New("the plugin's compiled code is damaged")

// Module is a compiled plugin in a realm.
type Module struct {
	realm     *realm.Realm
	code      string
	sourceMap []byte
	// file and origins are set once it is compiled.
	file    *file.File
	origins *sourcemap.Consumer
}

// NewModule takes the code and the source map of a compile.Bundle.
func NewModule(r *realm.Realm, code string, sourceMap []byte) *Module {
	return &Module{realm: r, code: code, sourceMap: sourceMap}
}

// Evaluate runs the module's top-level code, once. The promise settles when that code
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
	provided := vm.ToValue(func(call goja.FunctionCall) goja.Value { return m.realm.Provided(call.Argument(0).String()) })
	return run(goja.Undefined(), append([]goja.Value{done, provided}, lifted...)...)
}

// compile returns the wrapper function's program, and its arguments after the second.
func (m *Module) compile() (*goja.Program, []goja.Value, error) {
	var origins *sourcemap.Consumer
	if len(m.sourceMap) > 0 {
		var err error
		if origins, err = sourcemap.Parse("", m.sourceMap); err != nil {
			return nil, nil, fmt.Errorf("the plugin's source map is damaged: %w", err)
		}
	}
	var large struct {
		Mappings string `json:"mappings"`
	}
	if len(m.sourceMap) > largeMap {
		_ = json.Unmarshal(m.sourceMap, &large) // it has just been parsed
	}
	script, tables := cutTables(m.realm, m.code)
	m.code, m.sourceMap = "", nil // goja keeps its own copy of each
	tree, err := goja.Parse(generatedFile, script, parser.WithDisableSourceMaps)
	if err != nil {
		if fault, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok && fault.File != nil {
			fault.File.SetSourceMap(origins)
		}
		return nil, nil, err
	}
	wrapper := wrapperOf(tree)
	if wrapper == nil {
		return nil, nil, errDamaged
	}
	syntax.GuardLazyModules(wrapper, tree.File)
	tree.File.SetSourceMap(origins)
	m.file, m.origins = tree.File, origins
	visitors := []syntax.Visitor{syntax.FinishLowering(wrapper)}
	if large.Mappings != "" {
		visitors = append(visitors, syntax.SharePositions(tree.File, large.Mappings))
	}
	lifted := append([]goja.Value{tables}, repair(m.realm, wrapper, visitors...)...)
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

// cutTables takes the tables off the end of a bundle's code, and returns the function that builds them.
func cutTables(r *realm.Realm, code string) (script string, build goja.Value) {
	var tables [][]byte
	for !strings.HasSuffix(code, ")") {
		at := strings.LastIndex(code, "\n//")
		if at < 0 {
			break
		}
		code, tables = code[:at], append(tables, []byte(code[at+len("\n//"):]))
	}
	slices.Reverse(tables)
	texts := make([]goja.Value, len(tables)) // a string is built once, and an object each time
	return code, r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		index := call.Argument(0).ToInteger()
		if index < 0 || index >= int64(len(tables)) {
			return goja.Undefined()
		}
		if texts[index] != nil {
			return texts[index]
		}
		values, err := r.JSON.Decode(tables[index])
		if err != nil || len(values) != 1 {
			r.Throw("Error", errDamaged.Error())
		}
		if goja.IsString(values[0]) {
			texts[index], tables[index] = values[0], nil
		}
		return values[0]
	})
}

package regex

import (
	"reflect"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// literalsParameter is a name that no source can spell.
const literalsParameter = "regular expressions"

// LiftLiterals rewrites each regular expression literal in a function as a call
// of a new last parameter, and returns the argument to pass for that. goja would
// compile them all at load, and refuse the whole module for one that it cannot.
func LiftLiterals(r *realm.Realm, function *ast.FunctionLiteral) goja.Value {
	type literal struct {
		source, flags string
		evaluate      func() goja.Value
	}
	var literals []literal
	replaceLiterals(reflect.ValueOf(function), func(node *ast.RegExpLiteral) ast.Expression {
		index := &ast.NumberLiteral{Idx: node.Idx, Value: int64(len(literals))}
		literals = append(literals, literal{source: node.Pattern, flags: node.Flags})
		return &ast.CallExpression{
			Callee: &ast.Identifier{Idx: node.Idx, Name: literalsParameter}, ArgumentList: []ast.Expression{index},
			LeftParenthesis: node.Idx, RightParenthesis: node.Idx,
		}
	})
	parameters := function.ParameterList
	parameters.List = append(parameters.List, &ast.Binding{Target: &ast.Identifier{Idx: parameters.Closing, Name: literalsParameter}})
	return r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		index := call.Argument(0).ToInteger()
		if index < 0 || index >= int64(len(literals)) { // the wrapper's "arguments" is within the module's reach
			return goja.Undefined()
		}
		l := &literals[index]
		if l.evaluate == nil {
			l.evaluate = r.RegExpLiteral(l.source, l.flags)
		}
		return l.evaluate()
	})
}

// replaceLiterals walks by reflection, as goja's syntax tree has no visitor.
func replaceLiterals(value reflect.Value, replace func(*ast.RegExpLiteral) ast.Expression) {
	switch value.Kind() {
	case reflect.Interface, reflect.Pointer:
		if value.IsNil() {
			return
		}
		source := "/"
		switch node := value.Interface().(type) {
		case *ast.RegExpLiteral:
			value.Set(reflect.ValueOf(replace(node)))
			return
		case *ast.Identifier, *ast.StringLiteral, *ast.NumberLiteral, *ast.VariableDeclaration:
			return // leaves, and a second way to a function's variables
		case *ast.FunctionLiteral:
			source = node.Source
		case *ast.ArrowFunctionLiteral:
			source = node.Source
		}
		if strings.Contains(source, "/") {
			replaceLiterals(value.Elem(), replace)
		}
	case reflect.Struct:
		for i := range value.NumField() {
			replaceLiterals(value.Field(i), replace)
		}
	case reflect.Slice:
		for i := range value.Len() {
			replaceLiterals(value.Index(i), replace)
		}
	}
}

// literal leaves the pattern uncompiled until it is used.
func (b *builtIn) literal(source, flags string) func() goja.Value {
	p := b.pattern(b.toString(b.vm.ToValue(source)), flags)
	return func() goja.Value { return b.newRegExp(p) }
}

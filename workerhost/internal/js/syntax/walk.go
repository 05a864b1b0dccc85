// Package syntax changes a module's syntax tree before goja compiles it. That moves no position, so the source map still holds.
package syntax

import (
	"reflect"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"
)

// A Visitor may return an expression to take a node's place, and says whether to go on into what is then there.
type Visitor func(node any) (replacement ast.Expression, enter bool)

// Walk visits each node below root. It skips the functions whose source does not have the text mention.
func Walk(root ast.Node, mention string, visit Visitor) {
	walk(reflect.ValueOf(root).Elem(), mention, visit)
}

// walk goes by reflection, as goja's tree has no visitor.
func walk(value reflect.Value, mention string, visit Visitor) {
	switch value.Kind() {
	case reflect.Interface, reflect.Pointer:
		if value.IsNil() {
			return
		}
		source, node := mention, value.Interface()
		switch node := node.(type) {
		case *ast.Identifier, *ast.StringLiteral, *ast.NumberLiteral, *ast.VariableDeclaration:
			return // leaves, and a second way to a function's variables
		case *ast.FunctionLiteral:
			source = node.Source
		case *ast.ArrowFunctionLiteral:
			source = node.Source
		}
		if !strings.Contains(source, mention) {
			return
		}
		replacement, enter := visit(node)
		if replacement != nil {
			node = replacement
			value.Set(reflect.ValueOf(node))
		}
		if enter {
			walk(reflect.Indirect(reflect.ValueOf(node)), mention, visit)
		}
	case reflect.Struct:
		for i := range value.NumField() { //nolint:modernize // Fields would also build each field's description
			walk(value.Field(i), mention, visit)
		}
	case reflect.Slice:
		for i := range value.Len() {
			walk(value.Index(i), mention, visit)
		}
	}
}

// AddParameter gives a function a last parameter, and returns a maker of calls to
// it. A name with a space in it cannot clash with the source's own.
func AddParameter(function *ast.FunctionLiteral, name unistring.String) func(at ast.Node, arguments ...ast.Expression) ast.Expression {
	parameters := function.ParameterList
	parameters.List = append(parameters.List, &ast.Binding{Target: &ast.Identifier{Idx: parameters.Closing, Name: name}})
	return func(at ast.Node, arguments ...ast.Expression) ast.Expression {
		return callAt(at, &ast.Identifier{Idx: at.Idx0(), Name: name}, arguments...)
	}
}

// callAt returns a call that stack traces place at a node.
func callAt(at ast.Node, callee ast.Expression, arguments ...ast.Expression) *ast.CallExpression {
	return &ast.CallExpression{Callee: callee, ArgumentList: arguments, LeftParenthesis: at.Idx0(), RightParenthesis: at.Idx0()}
}

package syntax

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// Name is a variable that a repair adds. With a space in it, it cannot clash with the source's own.
type Name unistring.String

// AddParameter gives a function a last parameter.
func AddParameter(function *ast.FunctionLiteral, name Name) Name {
	parameters := function.ParameterList
	parameters.List = append(parameters.List, &ast.Binding{Target: name.At(parameters.Closing)})
	return name
}

// At returns a use of the variable.
func (n Name) At(at file.Idx) *ast.Identifier {
	return &ast.Identifier{Idx: at, Name: unistring.String(n)}
}

// Call returns a call of the variable, which stack traces place at the given position.
func (n Name) Call(at file.Idx, arguments ...ast.Expression) ast.Expression {
	return call(n.At(at), arguments...)
}

// Assign returns an assignment that gives no name to a function.
func Assign(target, value ast.Expression) ast.Expression {
	return &ast.AssignExpression{Operator: token.ASSIGN, Left: target, Right: value, ParenthesizedLeft: true}
}

func call(callee ast.Expression, arguments ...ast.Expression) *ast.CallExpression {
	return &ast.CallExpression{Callee: callee, ArgumentList: arguments, LeftParenthesis: callee.Idx0(), RightParenthesis: callee.Idx0()}
}

func dot(object ast.Expression, name unistring.String) *ast.DotExpression {
	return &ast.DotExpression{Left: object, Identifier: ast.Identifier{Idx: object.Idx0(), Name: name}}
}

func arrow(value ast.Expression, parameters ...Name) *ast.ArrowFunctionLiteral {
	at, list := value.Idx0(), &ast.ParameterList{}
	for _, name := range parameters {
		list.List = append(list.List, &ast.Binding{Target: name.At(at)})
	}
	return &ast.ArrowFunctionLiteral{Start: at, End: at, ParameterList: list, Body: &ast.ExpressionBody{Expression: value}}
}

func block(at file.Idx, statements ...ast.Statement) *ast.BlockStatement {
	return &ast.BlockStatement{LeftBrace: at, List: statements, RightBrace: at}
}

func do(expression ast.Expression) ast.Statement {
	return &ast.ExpressionStatement{Expression: expression}
}

func declare(at file.Idx, kind token.Token, bindings ...*ast.Binding) ast.Statement {
	return &ast.LexicalDeclaration{Idx: at, Token: kind, List: bindings}
}

// callOf returns a node's arguments if it calls the named function.
func callOf(node any, name unistring.String) []ast.Expression {
	if call, ok := node.(*ast.CallExpression); ok && isName(call.Callee, name) {
		return call.ArgumentList
	}
	return nil
}

func isName(node any, name unistring.String) bool {
	identifier, ok := node.(*ast.Identifier)
	return ok && identifier.Name == name
}

package syntax

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// chainOf also looks into a call or a delete, which needs the chain's object and so cannot be parted from it.
func chainOf(node ast.Expression) *ast.OptionalChain {
	switch outer := node.(type) {
	case *ast.CallExpression:
		node = outer.Callee
	case *ast.UnaryExpression:
		if outer.Operator == token.DELETE {
			node = outer.Operand
		}
	}
	chain, _ := node.(*ast.OptionalChain)
	return chain
}

// skipsSpread finds a?.b(...c), where goja leaves a value on its stack when a is null.
func skipsSpread(chain *ast.OptionalChain) bool {
	spreads := false
	for link := chain.Expression; link != nil; link = linkBefore(link) {
		switch link := link.(type) {
		case *ast.CallExpression:
			for _, argument := range link.ArgumentList {
				_, spread := argument.(*ast.SpreadElement)
				spreads = spreads || spread
			}
		case *ast.Optional:
			if spreads {
				return true
			}
		}
	}
	return false
}

func linkBefore(link ast.Expression) ast.Expression {
	switch link := link.(type) {
	case *ast.CallExpression:
		return link.Callee
	case *ast.Optional:
		return link.Expression
	case *ast.DotExpression:
		return link.Left
	case *ast.PrivateDotExpression:
		return link.Left
	case *ast.BracketExpression:
		return link.Left
	}
	return nil
}

// isolate evaluates an expression in a function of its own, whose return drops what is left on the stack.
func isolate(expression ast.Expression) ast.Expression {
	if has[*ast.YieldExpression](expression) {
		return &ast.BadExpression{From: expression.Idx0(), To: expression.Idx0()} // which goja refuses
	}
	if !has[*ast.AwaitExpression](expression) {
		return call(arrow(expression))
	}
	// In an array, a value that is a promise is not awaited too.
	const value Name = "isolated value"
	at := expression.Idx0()
	function := arrow(&ast.SequenceExpression{Sequence: []ast.Expression{
		Assign(value.At(at), expression), &ast.ArrayLiteral{LeftBracket: at, Value: []ast.Expression{value.At(at)}},
	}}, value)
	function.Async = true
	return dot(&ast.AwaitExpression{Await: at, Argument: call(function)}, "0")
}

package mathfn

import (
	"math/big"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/syntax"
)

// LiftPowers returns the visitor that rewrites the ** operator in a function as a call of a new
// last parameter, so that it agrees with Math.pow, and the argument to pass for that.
func LiftPowers(r *realm.Realm, function *ast.FunctionLiteral) (syntax.Visitor, goja.Value) {
	power := syntax.AddParameter(function, "power of")
	function.DeclarationList = append(function.DeclarationList, &ast.VariableDeclaration{List: []*ast.Binding{{Target: operands.At(function.Function)}}})
	visit := func(node any) (ast.Node, bool) {
		switch node := node.(type) {
		case *ast.BinaryExpression:
			if node.Operator == token.EXPONENT && !isSmallInteger(node.Right) {
				return power.Call(node.Idx0(), node.Left, node.Right), true
			}
		case *ast.AssignExpression:
			if node.Operator != token.EXPONENT || isSmallInteger(node.Right) {
				break
			}
			steps, target := evaluateOnce(node.Left)
			return &ast.SequenceExpression{Sequence: append(steps, syntax.Assign(target, power.Call(node.Idx0(), target, node.Right)))}, true
		}
		return nil, true
	}
	return visit, r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		base, exponent := call.Argument(0), call.Argument(1)
		if !goja.IsBigInt(base) || !goja.IsBigInt(exponent) {
			return r.VM.ToValue(pow(base.ToNumber().ToFloat(), exponent.ToNumber().ToFloat()))
		}
		times := exponent.Export().(*big.Int)
		if times.Sign() < 0 {
			r.Throw("RangeError", "the exponent of a BigInt must not be negative")
		}
		return r.VM.ToValue(new(big.Int).Exp(base.Export().(*big.Int), times, nil))
	})
}

// isSmallInteger finds the exponents for which goja's own operator is right, and faster than a call.
func isSmallInteger(node ast.Expression) bool {
	literal, ok := node.(*ast.NumberLiteral)
	if !ok {
		return false
	}
	value, whole := literal.Value.(int64)
	return whole && value <= 3
}

// operands holds the object and the key of a **=. One is enough, as it is read before any other code runs.
const operands syntax.Name = "power operands"

// isPlain finds the usual targets, such as a.b and a[i], whose parts can be evaluated twice.
func isPlain(target ast.Expression) bool {
	isName := func(node ast.Expression) bool {
		switch node.(type) {
		case *ast.Identifier, *ast.ThisExpression, *ast.NumberLiteral, *ast.StringLiteral:
			return true
		}
		return false
	}
	switch target := target.(type) {
	case *ast.DotExpression:
		return isName(target.Left)
	case *ast.PrivateDotExpression:
		return isName(target.Left)
	case *ast.BracketExpression:
		return isName(target.Left) && isName(target.Member)
	}
	return true
}

// evaluateOnce splits an assignment's target into the steps that may have effects, and a target that can be used twice.
func evaluateOnce(target ast.Expression) (steps []ast.Expression, again ast.Expression) {
	if isPlain(target) {
		return nil, target
	}
	at := target.Idx0()
	held := &ast.ArrayLiteral{LeftBracket: at}
	hold := func(value ast.Expression) ast.Expression {
		switch value.(type) {
		case *ast.SuperExpression, *ast.ThisExpression:
			return value
		}
		held.Value = append(held.Value, value)
		steps = []ast.Expression{syntax.Assign(operands.At(at), held)}
		return &ast.BracketExpression{Left: operands.At(at), Member: &ast.NumberLiteral{Idx: at, Value: int64(len(held.Value) - 1)}, LeftBracket: at}
	}
	switch target := target.(type) {
	case *ast.DotExpression:
		target.Left = hold(target.Left)
	case *ast.PrivateDotExpression:
		target.Left = hold(target.Left)
	case *ast.BracketExpression:
		target.Left, target.Member = hold(target.Left), hold(target.Member)
	}
	return steps, target
}

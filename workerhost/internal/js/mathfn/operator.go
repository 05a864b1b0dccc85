package mathfn

import (
	"math/big"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/syntax"
)

// LiftPowers rewrites the ** operator in a function as a call of a new last
// parameter, so that it agrees with Math.pow. It returns the argument to pass for that.
func LiftPowers(r *realm.Realm, function *ast.FunctionLiteral) goja.Value {
	power := syntax.AddParameter(function, "power of")
	declared := false
	syntax.Walk(function, func(node any) (ast.Node, bool) {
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
			declared = declared || steps != nil
			return &ast.SequenceExpression{Sequence: append(steps, syntax.Assign(target, power.Call(node.Idx0(), target, node.Right)))}, true
		}
		return nil, true
	})
	if declared {
		function.DeclarationList = append(function.DeclarationList, &ast.VariableDeclaration{List: []*ast.Binding{{Target: operands.At(function.Function)}}})
	}
	return r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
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

// evaluateOnce splits an assignment's target into the steps that may have effects, and a target that can be used twice.
func evaluateOnce(target ast.Expression) (steps []ast.Expression, again ast.Expression) {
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

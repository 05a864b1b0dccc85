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
	syntax.Walk(function, " **", func(node any) (ast.Expression, bool) {
		switch node := node.(type) {
		case *ast.BinaryExpression:
			if node.Operator == token.EXPONENT && !isSmallInteger(node.Right) {
				return power(node, node.Left, node.Right), true
			}
		case *ast.AssignExpression:
			if node.Operator == token.EXPONENT && isPlainTarget(node.Left) {
				node.Operator, node.Right = token.ASSIGN, power(node, node.Left, node.Right)
			}
		}
		return nil, true
	})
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

// isPlainTarget reports whether an assignment's target may be evaluated twice.
func isPlainTarget(node ast.Expression) bool {
	switch node := node.(type) {
	case *ast.Identifier, *ast.ThisExpression, *ast.NumberLiteral:
		return true
	case *ast.DotExpression:
		return isPlainTarget(node.Left)
	case *ast.PrivateDotExpression:
		return isPlainTarget(node.Left)
	case *ast.BracketExpression:
		return isPlainTarget(node.Left) && isPlainTarget(node.Member)
	}
	return false
}

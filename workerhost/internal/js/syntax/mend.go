package syntax

import (
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"
)

// helpers is the function that compile.FixHelpers adds to a bundle.
const helpers = "__sidecarHelpers"

// Mend works round the faults of goja and of esbuild's lowering that show only in
// the tree. It comes after other walks, which would skip the functions that it adds.
func Mend(module *ast.FunctionLiteral) {
	if strings.Contains(module.Source, nameHelper) {
		Walk(module, "__name(", naturalNames)
	}
	if strings.Contains(module.Source, helpers+"().__yieldStar") {
		Walk(module, "__yieldStar(", plainDelegation)
	}
	if strings.Contains(module.Source, helpers+"().__asyncGenerator") {
		Walk(module, "__asyncGenerator(", asyncGenerator)
	}
	for _, test := range []string{"if (false)", "if (true)", "if (0)", "if (1)"} {
		if strings.Contains(module.Source, test) {
			Walk(module, test, constantTest)
		}
	}
	Walk(module, "} finally {", jumpInFinally)
	if strings.Contains(module.Source, "super.") || strings.Contains(module.Source, "super[") {
		Walk(module, "super", superInField)
	}
}

// callOf returns a node's arguments if it calls the named function.
func callOf(node any, name unistring.String) []ast.Expression {
	if call, ok := node.(*ast.CallExpression); ok {
		if callee, ok := call.Callee.(*ast.Identifier); ok && callee.Name == name {
			return call.ArgumentList
		}
	}
	return nil
}

// plainDelegation undoes the wrapping of yield*, which esbuild does in plain generators too.
func plainDelegation(node any) (ast.Expression, bool) {
	if yield, ok := node.(*ast.YieldExpression); ok && yield.Delegate {
		if arguments := callOf(yield.Argument, "__yieldStar"); len(arguments) == 1 {
			yield.Argument = arguments[0]
		}
	}
	return nil, true
}

// asyncGenerator marks each yield* in a lowered async generator, and makes its return statements await.
func asyncGenerator(node any) (ast.Expression, bool) {
	arguments := callOf(node, "__asyncGenerator")
	if len(arguments) != 3 {
		return nil, true
	}
	mark := func(class unistring.String, value ast.Expression) ast.Expression {
		at := value.Idx0()
		callee := &ast.DotExpression{Left: callAt(value, &ast.Identifier{Idx: at, Name: helpers}), Identifier: ast.Identifier{Idx: at, Name: class}}
		return &ast.NewExpression{New: at, Callee: callee, ArgumentList: []ast.Expression{value}}
	}
	var body *ast.FunctionLiteral // the first function there: it may be a method, so that it can use super
	Walk(node.(ast.Node), "", func(node any) (ast.Expression, bool) {
		switch node := node.(type) {
		case *ast.FunctionLiteral:
			if body == nil {
				body = node
			}
			return nil, node == body
		case *ast.ArrowFunctionLiteral, *ast.ClassStaticBlock:
			return nil, false
		case *ast.YieldExpression:
			if node.Delegate {
				node.Argument = mark("Delegate", node.Argument)
			}
		case *ast.ReturnStatement:
			if node.Argument != nil {
				node.Argument = &ast.YieldExpression{Yield: node.Return, Argument: mark("__await", node.Argument)}
			}
		}
		return nil, true
	})
	return nil, true
}

// constantTest hides from goja that a branch is dead. When it drops one that has a continue, it corrupts the loop.
func constantTest(node any) (ast.Expression, bool) {
	if statement, ok := node.(*ast.IfStatement); ok {
		switch test := statement.Test.(type) {
		case *ast.BooleanLiteral, *ast.NumberLiteral:
			statement.Test = &ast.SequenceExpression{Sequence: []ast.Expression{&ast.ArrayLiteral{LeftBracket: test.Idx0()}, test}}
		}
	}
	return nil, true
}

// jumpInFinally hides a finally block's own break or continue in an inner block. goja would send every other jump in the statement to the same place.
func jumpInFinally(node any) (ast.Expression, bool) {
	if statement, ok := node.(*ast.TryStatement); ok && statement.Finally != nil {
		for i, inner := range statement.Finally.List {
			if _, jumps := inner.(*ast.BranchStatement); jumps {
				statement.Finally.List[i] = &ast.BlockStatement{LeftBrace: inner.Idx0(), List: []ast.Statement{inner}, RightBrace: inner.Idx1()}
			}
		}
	}
	return nil, true
}

// superInField moves a field's value into an arrow function if it uses super, which goja refuses otherwise.
func superInField(node any) (ast.Expression, bool) {
	field, ok := node.(*ast.FieldDefinition)
	if !ok {
		return nil, true
	}
	usesSuper := false
	Walk(field, "super", func(node any) (ast.Expression, bool) {
		switch node.(type) {
		case *ast.SuperExpression:
			usesSuper = true
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
			return nil, false
		}
		return nil, true
	})
	if value := field.Initializer; usesSuper && value != nil {
		field.Initializer = callAt(value, &ast.ArrowFunctionLiteral{
			Start: value.Idx0(), End: value.Idx1(),
			ParameterList: &ast.ParameterList{}, Body: &ast.ExpressionBody{Expression: value},
		})
	}
	return nil, true
}

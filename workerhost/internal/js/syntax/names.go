package syntax

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// isNameHelper finds the function with which esbuild keeps the name of each function and class, in case it renamed one.
func isNameHelper(binding *ast.Binding) bool {
	function, ok := binding.Initializer.(*ast.ArrowFunctionLiteral)
	if !ok || !isName(binding.Target, "__name") {
		return false
	}
	body, ok := function.Body.(*ast.ExpressionBody)
	if !ok {
		return false
	}
	arguments := callOf(body.Expression, "__defProp")
	return len(arguments) == 3 && nameOf(arguments[1]) == "name"
}

// naturalNames drops the calls of that helper where the language gives the same
// name. They slow a load, and leave functions anonymous in stack traces.
func naturalNames(node any) {
	switch node := node.(type) {
	case *ast.Binding:
		unname(node.Target, &node.Initializer)
	case *ast.AssignExpression:
		if node.Operator == token.ASSIGN {
			unname(node.Left, &node.Right)
		}
	case *ast.PropertyKeyed:
		if !node.Computed && nameOf(node.Key) != "__proto__" {
			unname(node.Key, &node.Value)
		}
	case *ast.FieldDefinition:
		if !node.Computed {
			unname(node.Key, &node.Initializer)
		}
	case *ast.ExpressionStatement:
		if target, name := naming(node.Expression); name != "" && nameOf(target) == name {
			node.Expression = &ast.NullLiteral{Idx: target.Idx0()}
		}
	case *ast.ClassLiteral:
		if node.Name != nil {
			unnameClass(node, node.Name.Name)
		}
	}
}

// naming takes apart a call of the helper. For anything else the name is empty.
func naming(node ast.Expression) (target ast.Expression, name unistring.String) {
	if arguments := callOf(node, "__name"); len(arguments) == 2 {
		if literal, ok := arguments[1].(*ast.StringLiteral); ok {
			return arguments[0], literal.Value
		}
	}
	return nil, ""
}

func nameOf(node ast.Expression) unistring.String {
	switch node := node.(type) {
	case *ast.Identifier:
		return node.Name
	case *ast.StringLiteral:
		return node.Value
	}
	return ""
}

func unname(holder ast.Expression, value *ast.Expression) {
	if target, name := naming(*value); name != "" && name == nameOf(holder) {
		switch function := target.(type) {
		case *ast.ArrowFunctionLiteral:
			*value = target
		case *ast.FunctionLiteral:
			if function.Name == nil || function.Name.Name == name {
				*value = target
			}
		}
	} else if class, ok := (*value).(*ast.ClassLiteral); ok && class.Name == nil {
		unnameClass(class, nameOf(holder))
	}
}

func unnameClass(class *ast.ClassLiteral, natural unistring.String) {
	class.Body = slices.DeleteFunc(class.Body, func(element ast.ClassElement) bool {
		if static, ok := element.(*ast.ClassStaticBlock); ok && len(static.Block.List) == 1 {
			if statement, ok := static.Block.List[0].(*ast.ExpressionStatement); ok {
				target, name := naming(statement.Expression)
				_, itself := target.(*ast.ThisExpression)
				return itself && name == natural
			}
		}
		return false
	})
}

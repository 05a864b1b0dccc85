package syntax

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"
)

// tagAsyncGenerators gives each lowered async generator function its text and its prototype back,
// by which libraries tell it from a plain function. starter is the helper that their bodies call.
func tagAsyncGenerators(module *ast.FunctionLiteral, starter unistring.String) {
	isLowered := func(node any) bool {
		function, ok := node.(*ast.FunctionLiteral)
		if !ok || len(function.Body.List) == 0 {
			return false
		}
		last, ok := function.Body.List[len(function.Body.List)-1].(*ast.ReturnStatement)
		return ok && len(callOf(last.Argument, starter)) == 3
	}
	// A method is found again by this text, as its key may be computed.
	done := map[any]bool{}
	claim := func(node any, keyword string) bool {
		if done[node] || !isLowered(node) {
			return false
		}
		function := node.(*ast.FunctionLiteral)
		function.Source, done[node] = "async "+keyword+"*"+strings.TrimPrefix(function.Source, keyword), true
		return true
	}
	tag := func(name unistring.String, value ast.Expression) ast.Expression {
		return call(finishing.helper(value.Idx0(), name), value)
	}
	tagDeclared := func(list []ast.Statement) []ast.Statement {
		var tags []ast.Statement
		for _, statement := range list {
			if declared, ok := statement.(*ast.FunctionDeclaration); ok && claim(declared.Function, "function") {
				tags = append(tags, do(tag("tagFunction", declared.Function.Name)))
			}
		}
		return slices.Insert(list, slices.IndexFunc(append(list, nil), isNoDirective), tags...)
	}
	Walk(module, func(node any) (ast.Node, bool) {
		found := false
		switch node := node.(type) {
		case *ast.BlockStatement:
			node.List = tagDeclared(node.List)
		case *ast.CaseStatement:
			node.Consequent = tagDeclared(node.Consequent)
		case *ast.FunctionLiteral:
			if claim(node, "function") {
				return tag("tagFunction", node), true
			}
		case *ast.ObjectLiteral:
			for _, property := range node.Value {
				method, ok := property.(*ast.PropertyKeyed)
				found = ok && method.Kind == ast.PropertyKindMethod && claim(method.Value, "") || found
			}
			if found {
				return tag("tagMethods", node), true
			}
		case *ast.ClassLiteral:
			for _, element := range node.Body {
				method, ok := element.(*ast.MethodDefinition)
				found = ok && claim(method.Body, "") || found
			}
			if found {
				at := node.Class
				class := &ast.ThisExpression{Idx: at}
				tags := block(at, do(tag("tagMethods", class)), do(tag("tagMethods", dot(class, "prototype"))))
				node.Body = slices.Insert(node.Body, 0, ast.ClassElement(&ast.ClassStaticBlock{Static: at, Block: tags}))
			}
		}
		return nil, true
	})
}

func isNoDirective(statement ast.Statement) bool {
	expression, ok := statement.(*ast.ExpressionStatement)
	if ok {
		_, ok = expression.Expression.(*ast.StringLiteral)
	}
	return !ok
}

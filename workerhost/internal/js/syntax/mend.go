package syntax

import "github.com/dop251/goja/ast"

// Mend returns the visitor that works round the faults of goja's compiler. It tells found of each, in words for an error message.
func Mend(found func(fault string)) Visitor {
	isolated := map[ast.Expression]bool{}
	return func(node any) (replacement ast.Node, enter bool) {
		switch node := node.(type) {
		case *ast.IfStatement:
			if hideConstant(&node.Test, node.Consequent, node.Alternate) {
				found(deadJump)
			}
		case *ast.ForStatement:
			if hideConstant(&node.Test, node.Body, nil) {
				found(deadJump)
			}
		case *ast.WhileStatement:
			if hideConstant(&node.Test, node.Body, nil) {
				found(deadJump)
			}
		case *ast.TryStatement:
			if node.Finally != nil && returnInFinally(node) {
				found("a return in a try inside a finally block")
			}
			if node.Finally != nil && jumpInFinally(node.Finally) {
				found("a break or continue in a finally block")
			}
		case *ast.FieldDefinition:
			superInField(node) // goja refuses this by itself
		case *ast.OptionalChain, *ast.CallExpression, *ast.UnaryExpression:
			expression := node.(ast.Expression)
			if chain := chainOf(expression); chain != nil && !isolated[chain] && skipsSpread(chain) {
				found("a call with ... after ?.")
				isolated[chain] = true
				return isolate(expression), true
			}
		}
		return nil, true
	}
}

// superInField moves a field's value into an arrow function if it uses super, which goja refuses otherwise.
func superInField(field *ast.FieldDefinition) {
	if field.Initializer != nil && has[*ast.SuperExpression](field) {
		field.Initializer = call(arrow(field.Initializer))
	}
}

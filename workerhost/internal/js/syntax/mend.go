package syntax

import "github.com/dop251/goja/ast"

// Mend works round the faults of goja's compiler below root. It returns what it
// found last, in words for an error message, or "" if the code needed nothing.
func Mend(root ast.Node) (found string) {
	isolated := map[ast.Expression]bool{}
	Walk(root, func(node any) (replacement ast.Node, enter bool) {
		switch node := node.(type) {
		case *ast.IfStatement:
			if hideConstant(&node.Test, node.Consequent, node.Alternate) {
				found = deadJump
			}
		case *ast.ForStatement:
			if hideConstant(&node.Test, node.Body, nil) {
				found = deadJump
			}
		case *ast.WhileStatement:
			if hideConstant(&node.Test, node.Body, nil) {
				found = deadJump
			}
		case *ast.TryStatement:
			if node.Finally != nil && returnInFinally(node) {
				found = "a return in a try inside a finally block"
			}
			if node.Finally != nil && jumpInFinally(node.Finally) {
				found = "a break or continue in a finally block"
			}
		case *ast.FieldDefinition:
			superInField(node) // goja refuses this by itself
		case *ast.OptionalChain, *ast.CallExpression, *ast.UnaryExpression:
			expression := node.(ast.Expression)
			if chain := chainOf(expression); chain != nil && !isolated[chain] && skipsSpread(chain) {
				found, isolated[chain] = "a call with ... after ?.", true
				return isolate(expression), true
			}
		}
		return nil, true
	})
	return found
}

// superInField moves a field's value into an arrow function if it uses super, which goja refuses otherwise.
func superInField(field *ast.FieldDefinition) {
	if field.Initializer != nil && has[*ast.SuperExpression](field) {
		field.Initializer = call(arrow(field.Initializer))
	}
}

package syntax

import (
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

const deadJump = "a break or continue behind a constant test"

// hideConstant keeps goja from seeing that a branch is dead. When it drops one
// that has a break or a continue, it writes the jump over other code.
func hideConstant(test *ast.Expression, ifTrue, ifFalse ast.Statement) bool {
	if !mayBeConstant(*test) {
		return false
	}
	if isTrueLiteral(*test) {
		ifTrue = nil
	}
	for _, branch := range []ast.Statement{ifTrue, ifFalse} {
		if branch != nil && has[*ast.BranchStatement](branch) {
			*test = &ast.SequenceExpression{Sequence: []ast.Expression{*test}} // which costs no instruction
			return true
		}
	}
	return false
}

// mayBeConstant admits at least all that goja works out as it compiles.
func mayBeConstant(node ast.Expression) bool {
	switch node := node.(type) {
	case *ast.BooleanLiteral, *ast.NumberLiteral, *ast.StringLiteral, *ast.NullLiteral:
		return true
	case *ast.TemplateLiteral:
		return node.Tag == nil && len(node.Expressions) == 0
	case *ast.UnaryExpression:
		return mayBeConstant(node.Operand)
	case *ast.BinaryExpression:
		shortCircuits := node.Operator == token.LOGICAL_AND || node.Operator == token.LOGICAL_OR || node.Operator == token.COALESCE
		return (shortCircuits || mayBeConstant(node.Right)) && mayBeConstant(node.Left)
	}
	return false
}

// isTrueLiteral finds the usual tests of an endless loop: true, 1 and !0.
func isTrueLiteral(node ast.Expression) bool {
	switch node := node.(type) {
	case *ast.BooleanLiteral:
		return node.Value
	case *ast.NumberLiteral:
		return node.Value == int64(1)
	case *ast.UnaryExpression:
		number, ok := node.Operand.(*ast.NumberLiteral)
		return ok && node.Operator == token.NOT && number.Value == int64(0)
	}
	return false
}

// jumpInFinally hides a finally block's own break or continue in an inner block. goja would send every other jump in the statement to the same place.
func jumpInFinally(finally *ast.BlockStatement) (found bool) {
	for i, statement := range finally.List {
		if jump, ok := statement.(*ast.BranchStatement); ok {
			finally.List[i], found = block(jump.Idx, jump), true
		}
	}
	return found
}

// returnInFinally lets a return in a finally block wait until it has left the block. goja has
// one place for the value that is being returned, which a return overwrites even if it is then cancelled.
//
//	finally { let value; ended: { returning: { BLOCK; break ended } return value } }
func returnInFinally(statement *ast.TryStatement) (found bool) {
	walkOwn(statement.Finally, func(node any) (ast.Node, bool) {
		switch node := node.(type) {
		case *ast.TryStatement, *ast.ForOfStatement: // where a finally block or an iterator can cancel it
			found = found || has[*ast.ReturnStatement](node.(ast.Node))
			return nil, false
		}
		return nil, !found
	})
	if !found {
		return false
	}
	walkOwn(statement.Finally, func(node any) (ast.Node, bool) {
		if inner, ok := node.(*ast.TryStatement); ok && inner.Finally != nil {
			returnInFinally(inner) // first, so that its returns wait in a variable of its own
		}
		return nil, true
	})
	at := statement.Finally.LeftBrace
	number := Name(strconv.Itoa(int(at)))
	value, ended, returning := "value "+number, "ended "+number, "returning "+number
	leave := func(label Name) ast.Statement {
		return &ast.BranchStatement{Idx: at, Token: token.BREAK, Label: label.At(at)}
	}
	labelled := func(label Name, statements ...ast.Statement) ast.Statement {
		return &ast.LabelledStatement{Label: label.At(at), Statement: block(at, statements...)}
	}
	walkOwn(statement.Finally, func(node any) (ast.Node, bool) {
		exit, ok := node.(*ast.ReturnStatement)
		if !ok {
			return nil, true
		}
		if exit.Argument == nil {
			exit.Argument = &ast.UnaryExpression{Idx: at, Operator: token.VOID, Operand: &ast.NullLiteral{Idx: at}}
		}
		return block(at, do(Assign(value.At(exit.Return), exit.Argument)), leave(returning)), false
	})
	statement.Finally = block(at,
		declare(at, token.LET, &ast.Binding{Target: value.At(at)}),
		labelled(ended, labelled(returning, statement.Finally, leave(ended)), &ast.ReturnStatement{Return: at, Argument: value.At(at)}))
	return true
}

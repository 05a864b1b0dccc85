package syntax

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// GlobalUse is one mention of a name that the code does not declare.
type GlobalUse struct {
	*ast.Identifier
	// Probe is set where the code only asks whether the name exists: typeof x, globalThis.x or "x" in globalThis.
	Probe bool
	// InTry is set inside a try block that has a catch.
	InTry bool
}

// GlobalUses lists, in the order of the source, the mentions of names that a bundle neither declares nor sets on the
// global object. It needs no scopes, because the bundler renames each variable that shares a name with a global in use.
func GlobalUses(root ast.Node) []GlobalUse {
	finder := globalFinder{declared: map[unistring.String]bool{"arguments": true}}
	Walk(root, finder.visit)
	return slices.DeleteFunc(finder.uses, func(use GlobalUse) bool { return finder.declared[use.Name] })
}

type globalFinder struct {
	declared map[unistring.String]bool
	uses     []GlobalUse
	tries    []*ast.BlockStatement
}

func (f *globalFinder) visit(node any) (_ ast.Node, enter bool) {
	switch n := node.(type) {
	case *ast.Identifier:
		f.use(n, false)
	case *ast.PropertyShort:
		f.use(&n.Name, false)
	case *ast.UnaryExpression:
		if name, ok := n.Operand.(*ast.Identifier); ok && n.Operator == token.TYPEOF {
			f.use(name, true)
			return nil, false
		}
	case *ast.DotExpression, *ast.BracketExpression:
		f.use(globalProperty(n), true)
	case *ast.BinaryExpression:
		if name, ok := n.Left.(*ast.StringLiteral); ok && n.Operator == token.IN && isGlobalObject(n.Right) {
			f.use(&ast.Identifier{Name: name.Value, Idx: name.Idx}, true)
		}
	case *ast.AssignExpression:
		f.declare(globalProperty(n.Left))
	case *ast.TryStatement:
		if n.Catch != nil {
			f.tries = append(f.tries, n.Body)
		}
	case *ast.Binding:
		f.declare(n.Target)
	case *ast.ForDeclaration:
		f.declare(n.Target)
	case *ast.ParameterList:
		f.declare(n.Rest)
	case *ast.CatchStatement:
		f.declare(n.Parameter)
	case *ast.FunctionLiteral:
		f.declare(n.Name)
	case *ast.ClassLiteral:
		f.declare(n.Name)
	}
	return nil, true
}

func (f *globalFinder) use(name *ast.Identifier, probe bool) {
	if name == nil || f.declared[name.Name] {
		return
	}
	f.tries = slices.DeleteFunc(f.tries, func(block *ast.BlockStatement) bool { return block.RightBrace < name.Idx })
	f.uses = append(f.uses, GlobalUse{Identifier: name, Probe: probe, InTry: len(f.tries) > 0})
}

// declare takes a name, a pattern, or a part of one.
func (f *globalFinder) declare(target any) {
	switch t := target.(type) {
	case *ast.Identifier:
		if t != nil {
			f.declared[t.Name] = true
		}
	case *ast.PropertyShort:
		f.declare(&t.Name)
	case *ast.PropertyKeyed:
		f.declare(t.Value)
	case *ast.AssignExpression:
		f.declare(t.Left)
	case *ast.ArrayPattern:
		for _, element := range t.Elements {
			f.declare(element)
		}
		f.declare(t.Rest)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			f.declare(property)
		}
		f.declare(t.Rest)
	}
}

// globalProperty is the x of globalThis.x or globalThis["x"], and nil for any other node.
func globalProperty(node any) *ast.Identifier {
	switch n := node.(type) {
	case *ast.DotExpression:
		if isGlobalObject(n.Left) {
			return &n.Identifier
		}
	case *ast.BracketExpression:
		if name, ok := n.Member.(*ast.StringLiteral); ok && isGlobalObject(n.Left) {
			return &ast.Identifier{Name: name.Value, Idx: name.Idx}
		}
	}
	return nil
}

func isGlobalObject(expression ast.Expression) bool {
	name, ok := expression.(*ast.Identifier)
	return ok && (name.Name == "globalThis" || name.Name == "global" || name.Name == "self")
}

// Package syntax changes a module's syntax tree before goja compiles it. That moves no position, so the source map still holds.
package syntax

import "github.com/dop251/goja/ast"

// A Visitor may return a node to take another's place, and says whether to go on into what is then there.
type Visitor func(node any) (replacement ast.Node, enter bool)

// Walk visits each node below root. goja's tree has no visitor of its own.
func Walk(root ast.Node, visit Visitor) { visit.below(root) }

// Together returns a visitor that shows each node to all of the given ones, which must always go on
// into it. On a large module, the walk costs far more than the visitors do.
func Together(visitors ...Visitor) Visitor {
	return func(node any) (replacement ast.Node, enter bool) {
		for _, visit := range visitors {
			if changed, _ := visit(node); changed != nil {
				node, replacement = changed, changed
			}
		}
		return replacement, true
	}
}

// walkOwn is Walk without the functions and static blocks below root, whose jumps and awaits are their own.
func walkOwn(root ast.Node, visit Visitor) {
	Walk(root, func(node any) (ast.Node, bool) {
		switch node.(type) {
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassStaticBlock:
			return nil, false
		}
		return visit(node)
	})
}

// has reports whether root, or a node of its own below it, is a T.
func has[T ast.Node](root ast.Node) bool {
	_, found := root.(T)
	walkOwn(root, func(node any) (ast.Node, bool) {
		if _, is := node.(T); is {
			found = true
		}
		return nil, !found
	})
	return found
}

func one[T comparable](v Visitor, place *T) {
	var absent T
	if *place == absent {
		return
	}
	replacement, enter := v(*place)
	if replacement != nil {
		*place = replacement.(T)
	}
	if enter {
		v.below(*place)
	}
}

func each[T comparable](v Visitor, list []T) {
	for i := range list {
		one(v, &list[i])
	}
}

// below goes through a node's children. A function's DeclarationList is only a second way to its variables.
func (v Visitor) below(node any) {
	switch n := node.(type) {
	case *ast.ArrayLiteral:
		each(v, n.Value)
	case *ast.ArrayPattern:
		each(v, n.Elements)
		one(v, &n.Rest)
	case *ast.ArrowFunctionLiteral:
		one(v, &n.ParameterList)
		one(v, &n.Body)
	case *ast.AssignExpression:
		one(v, &n.Left)
		one(v, &n.Right)
	case *ast.AwaitExpression:
		one(v, &n.Argument)
	case *ast.BinaryExpression:
		one(v, &n.Left)
		one(v, &n.Right)
	case *ast.Binding:
		one(v, &n.Target)
		one(v, &n.Initializer)
	case *ast.BlockStatement:
		each(v, n.List)
	case *ast.BracketExpression:
		one(v, &n.Left)
		one(v, &n.Member)
	case *ast.CallExpression:
		one(v, &n.Callee)
		each(v, n.ArgumentList)
	case *ast.CaseStatement:
		one(v, &n.Test)
		each(v, n.Consequent)
	case *ast.CatchStatement:
		one(v, &n.Parameter)
		one(v, &n.Body)
	case *ast.ClassDeclaration:
		one(v, &n.Class)
	case *ast.ClassLiteral:
		one(v, &n.SuperClass)
		each(v, n.Body)
	case *ast.ClassStaticBlock:
		one(v, &n.Block)
	case *ast.ConditionalExpression:
		one(v, &n.Test)
		one(v, &n.Consequent)
		one(v, &n.Alternate)
	case *ast.DoWhileStatement:
		one(v, &n.Body)
		one(v, &n.Test)
	case *ast.DotExpression:
		one(v, &n.Left)
	case *ast.ExpressionBody:
		one(v, &n.Expression)
	case *ast.ExpressionStatement:
		one(v, &n.Expression)
	case *ast.FieldDefinition:
		one(v, &n.Key)
		one(v, &n.Initializer)
	case *ast.ForDeclaration:
		one(v, &n.Target)
	case *ast.ForInStatement:
		one(v, &n.Into)
		one(v, &n.Source)
		one(v, &n.Body)
	case *ast.ForIntoExpression:
		one(v, &n.Expression)
	case *ast.ForIntoVar:
		one(v, &n.Binding)
	case *ast.ForLoopInitializerExpression:
		one(v, &n.Expression)
	case *ast.ForLoopInitializerLexicalDecl:
		each(v, n.LexicalDeclaration.List)
	case *ast.ForLoopInitializerVarDeclList:
		each(v, n.List)
	case *ast.ForOfStatement:
		one(v, &n.Into)
		one(v, &n.Source)
		one(v, &n.Body)
	case *ast.ForStatement:
		one(v, &n.Initializer)
		one(v, &n.Test)
		one(v, &n.Update)
		one(v, &n.Body)
	case *ast.FunctionDeclaration:
		one(v, &n.Function)
	case *ast.FunctionLiteral:
		one(v, &n.ParameterList)
		one(v, &n.Body)
	case *ast.IfStatement:
		one(v, &n.Test)
		one(v, &n.Consequent)
		one(v, &n.Alternate)
	case *ast.LabelledStatement:
		one(v, &n.Statement)
	case *ast.LexicalDeclaration:
		each(v, n.List)
	case *ast.MethodDefinition:
		one(v, &n.Key)
		one(v, &n.Body)
	case *ast.NewExpression:
		one(v, &n.Callee)
		each(v, n.ArgumentList)
	case *ast.ObjectLiteral:
		each(v, n.Value)
	case *ast.ObjectPattern:
		each(v, n.Properties)
		one(v, &n.Rest)
	case *ast.Optional:
		one(v, &n.Expression)
	case *ast.OptionalChain:
		one(v, &n.Expression)
	case *ast.ParameterList:
		each(v, n.List)
		one(v, &n.Rest)
	case *ast.PrivateDotExpression:
		one(v, &n.Left)
	case *ast.Program:
		each(v, n.Body)
	case *ast.PropertyKeyed:
		one(v, &n.Key)
		one(v, &n.Value)
	case *ast.PropertyShort:
		one(v, &n.Initializer)
	case *ast.ReturnStatement:
		one(v, &n.Argument)
	case *ast.SequenceExpression:
		each(v, n.Sequence)
	case *ast.SpreadElement:
		one(v, &n.Expression)
	case *ast.SwitchStatement:
		one(v, &n.Discriminant)
		each(v, n.Body)
	case *ast.TemplateLiteral:
		one(v, &n.Tag)
		each(v, n.Expressions)
	case *ast.ThrowStatement:
		one(v, &n.Argument)
	case *ast.TryStatement:
		one(v, &n.Body)
		one(v, &n.Catch)
		one(v, &n.Finally)
	case *ast.UnaryExpression:
		one(v, &n.Operand)
	case *ast.VariableStatement:
		each(v, n.List)
	case *ast.WhileStatement:
		one(v, &n.Test)
		one(v, &n.Body)
	case *ast.WithStatement:
		one(v, &n.Object)
		one(v, &n.Body)
	case *ast.YieldExpression:
		one(v, &n.Argument)
	}
}

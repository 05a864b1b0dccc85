package syntax

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// GuardLazyModules makes a const, let or class throw when it is read too early, in a module that import() or
// require() loads. esbuild has split each into a var and an assignment, and package compile lists the lines of those.
// source must not have its source map yet.
func GuardLazyModules(module *ast.FunctionLiteral, source *file.File) {
	lines := takeDeclarationLines(module)
	if lines == nil {
		return
	}
	at, flags := module.Function, &ast.VariableDeclaration{}
	guarded, notRead := map[unistring.String]Name{}, map[*ast.Identifier]bool{}
	declare := func(place *ast.Expression) {
		assignment, ok := (*place).(*ast.AssignExpression)
		if !ok || mayBeConstant(assignment.Right) { // Bun, too, puts a constant in the place of its name
			return
		}
		steps := []ast.Expression{assignment}
		for _, target := range targetsOf(assignment.Left) {
			flag := Name(target.Name + " is declared")
			guarded[target.Name], flags.List = flag, append(flags.List, &ast.Binding{Target: flag.At(at)})
			steps = append(steps, Assign(flag.At(at), &ast.BooleanLiteral{Idx: at, Value: true}))
		}
		*place = &ast.SequenceExpression{Sequence: steps}
	}
	for _, declaration := range module.DeclarationList {
		for _, statement := range lazyBody(declaration.List[0]) {
			if statement, ok := statement.(*ast.ExpressionStatement); ok && lines[source.Position(int(statement.Idx0())-source.Base()).Line] {
				if list, ok := statement.Expression.(*ast.SequenceExpression); ok {
					for i := range list.Sequence {
						declare(&list.Sequence[i])
					}
				}
				declare(&statement.Expression)
			}
		}
	}

	// A read becomes NAME ?? (FLAG ? NAME : NEVER), which costs one instruction. esbuild lets no inner name hide a top-level one.
	const never Name = "never declared"
	guard := func(read *ast.Identifier) ast.Expression {
		notRead[read] = true
		test := &ast.ConditionalExpression{Test: guarded[read.Name].At(read.Idx), Consequent: read, Alternate: never.At(read.Idx)}
		return &ast.BinaryExpression{Operator: token.COALESCE, Left: read, Right: test}
	}
	Walk(module, func(node any) (ast.Node, bool) {
		switch node := node.(type) {
		case *ast.FunctionDeclaration:
			return nil, !isHelpers(node.Function.Name) // whose names esbuild has not seen
		case *ast.Identifier:
			if guarded[node.Name] != "" && !notRead[node] {
				return guard(node), false
			}
		case *ast.PropertyShort:
			if name := &node.Name; guarded[name.Name] != "" && !notRead[name] {
				key := &ast.StringLiteral{Idx: name.Idx, Value: name.Name}
				return &ast.PropertyKeyed{Key: key, Kind: ast.PropertyKindValue, Value: guard(name)}, false
			}
		default:
			for _, target := range targetsOf(needsNoGuard(node)) {
				if guarded[target.Name] != "" {
					notRead[target] = true
				}
			}
		}
		return nil, true
	})
	module.DeclarationList = append(module.DeclarationList, flags)
	module.Body.List = append(module.Body.List, &ast.ReturnStatement{Return: at}, &ast.LexicalDeclaration{Idx: at, Token: token.LET, List: []*ast.Binding{{Target: never.At(at)}}})
}

func takeDeclarationLines(module *ast.FunctionLiteral) (lines map[int]bool) {
	module.Body.List = slices.DeleteFunc(module.Body.List, func(statement ast.Statement) bool {
		listing, ok := statement.(*ast.ExpressionStatement)
		if !ok || callOf(listing.Expression, "__sidecarDeclarations") == nil {
			return false
		}
		lines = map[int]bool{}
		for _, argument := range listing.Expression.(*ast.CallExpression).ArgumentList {
			if number, ok := argument.(*ast.NumberLiteral); ok {
				line, _ := number.Value.(int64)
				lines[int(line)] = true
			}
		}
		return true
	})
	return lines
}

// lazyBody returns the statements of "init = __esm({ 'file'() { ... } })".
func lazyBody(binding *ast.Binding) []ast.Statement {
	if arguments := callOf(binding.Initializer, "__esm"); len(arguments) == 1 {
		if holder, ok := arguments[0].(*ast.ObjectLiteral); ok && len(holder.Value) == 1 {
			if method, ok := holder.Value[0].(*ast.PropertyKeyed); ok {
				if function, ok := method.Value.(*ast.FunctionLiteral); ok {
					return function.Body.List
				}
			}
		}
	}
	return nil
}

// needsNoGuard returns the part of a node that is written to, or that throws by itself when it is undefined.
func needsNoGuard(node any) ast.Expression {
	switch node := node.(type) {
	case *ast.Binding:
		return node.Target
	case *ast.AssignExpression:
		return node.Left
	case *ast.ForIntoExpression:
		return node.Expression
	case *ast.ForDeclaration:
		return node.Target
	case *ast.CatchStatement:
		return node.Parameter
	case *ast.ParameterList:
		return node.Rest
	case *ast.UnaryExpression:
		if node.Operator == token.INCREMENT || node.Operator == token.DECREMENT {
			return node.Operand
		}
	case *ast.NewExpression:
		return node.Callee
	case *ast.CallExpression, *ast.DotExpression, *ast.BracketExpression:
		return linkBefore(node.(ast.Expression))
	}
	return nil
}

// targetsOf returns the variables that an assignment to a name or a pattern writes.
func targetsOf(target ast.Expression) (names []*ast.Identifier) {
	switch target := target.(type) {
	case *ast.Identifier:
		return []*ast.Identifier{target}
	case *ast.PropertyShort:
		return []*ast.Identifier{&target.Name}
	case *ast.PropertyKeyed:
		return targetsOf(target.Value)
	case *ast.AssignExpression:
		return targetsOf(target.Left)
	case *ast.ArrayPattern:
		for _, element := range target.Elements {
			names = append(names, targetsOf(element)...)
		}
		return append(names, targetsOf(target.Rest)...)
	case *ast.ObjectPattern:
		for _, property := range target.Properties {
			names = append(names, targetsOf(property)...)
		}
		return append(names, targetsOf(target.Rest)...)
	}
	return nil
}

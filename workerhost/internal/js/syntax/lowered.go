package syntax

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// The functions that package compile adds to a bundle, from helpers.js and finishing.js.
const helpers, finishing Name = "__sidecarHelpers", "__sidecarFinishing"

func (n Name) helper(at file.Idx, name unistring.String) ast.Expression { return dot(n.Call(at), name) }

func isHelpers(node any) bool {
	return isName(node, unistring.String(helpers)) || isName(node, unistring.String(finishing))
}

// helperIn returns the name of the helper that a node reads, or "".
func helperIn(node any) unistring.String {
	if member, ok := node.(*ast.DotExpression); ok {
		if getter, ok := member.Left.(*ast.CallExpression); ok && isHelpers(getter.Callee) {
			return member.Identifier.Name
		}
	}
	return ""
}

// FinishLowering returns the visitor that corrects and completes what esbuild and package compile made of the syntax that goja lacks.
func FinishLowering(module *ast.FunctionLiteral) Visitor {
	keepsNames, variables := false, map[unistring.String]unistring.String{} // by the helper that each holds
	for _, declaration := range module.DeclarationList {
		for _, binding := range declaration.List {
			keepsNames = keepsNames || isNameHelper(binding)
			if choice, ok := binding.Initializer.(*ast.ConditionalExpression); ok {
				variables[helperIn(choice.Consequent)] = nameOf(binding.Target)
			}
		}
	}
	yieldStar, asyncGenerator := variables["__yieldStar"], variables["__asyncGenerator"]
	if asyncGenerator != "" {
		tagAsyncGenerators(module, asyncGenerator)
	}
	require, endOfCommonJS := variables["__require"], file.Idx(0)
	return func(node any) (ast.Node, bool) {
		if keepsNames {
			naturalNames(node)
		}
		switch node := node.(type) {
		case *ast.YieldExpression:
			// esbuild wraps yield* in plain generators too.
			if arguments := callOf(node.Argument, yieldStar); node.Delegate && len(arguments) == 1 {
				node.Argument = arguments[0]
			}
		case *ast.UnaryExpression:
			// Libraries that find a require outside CommonJS modules take it that they run on Node.
			if node.Operator == token.TYPEOF && node.Idx > endOfCommonJS && isName(node.Operand, require) {
				node.Operand = Name("no require").At(node.Idx)
			}
		case *ast.CallExpression:
			if isName(node.Callee, "__commonJS") {
				endOfCommonJS = max(endOfCommonJS, node.RightParenthesis)
			}
			if arguments := callOf(node, asyncGenerator); len(arguments) == 3 {
				if body, ok := arguments[2].(*ast.FunctionLiteral); ok {
					markAsync(body, yieldStar)
					arguments[2] = keepSuper(body)
				}
			}
		case *ast.ForStatement, *ast.LabelledStatement:
			return usingInFor(node.(ast.Statement)), true
		}
		return nil, true
	}
}

// markAsync marks each yield* in a lowered async generator, and makes its return statements await.
func markAsync(body *ast.FunctionLiteral, yieldStar unistring.String) {
	mark := func(class unistring.String, value ast.Expression) ast.Expression {
		return &ast.NewExpression{New: value.Idx0(), Callee: helpers.helper(value.Idx0(), class), ArgumentList: []ast.Expression{value}}
	}
	walkOwn(body, func(node any) (ast.Node, bool) {
		switch node := node.(type) {
		case *ast.YieldExpression:
			if arguments := callOf(node.Argument, yieldStar); node.Delegate && len(arguments) == 1 {
				node.Argument = mark("Delegate", arguments[0])
			}
		case *ast.ReturnStatement:
			if node.Argument != nil {
				node.Argument = &ast.YieldExpression{Yield: node.Return, Argument: mark("__await", node.Argument)}
			}
		}
		return nil, true
	})
}

// keepSuper mends an async generator method that uses super. esbuild moves its body into a plain function, where
// super is an error. This makes that function a method of an object whose prototype forwards to the real super.
func keepSuper(body *ast.FunctionLiteral) ast.Expression {
	usesSuper := false
	Walk(body, func(node any) (ast.Node, bool) {
		switch node.(type) {
		case *ast.SuperExpression:
			usesSuper = true
		case *ast.FunctionLiteral, *ast.ClassStaticBlock, *ast.FieldDefinition:
			return nil, false
		}
		return nil, true
	})
	if !usesSuper {
		return body
	}
	const key, value Name = "super key", "super value"
	at := body.Function
	inherited := &ast.BracketExpression{Left: &ast.SuperExpression{Idx: at}, Member: key.At(at), LeftBracket: at}
	forwarder := call(finishing.helper(at, "forwarder"), arrow(inherited, key), arrow(Assign(inherited, value.At(at)), key, value))
	return dot(&ast.ObjectLiteral{LeftBrace: at, Value: []ast.Property{
		&ast.PropertyKeyed{Key: &ast.StringLiteral{Idx: at, Value: "__proto__"}, Kind: ast.PropertyKindValue, Value: forwarder},
		&ast.PropertyKeyed{Key: &ast.StringLiteral{Idx: at, Value: "body"}, Kind: ast.PropertyKindMethod, Value: body},
	}}, "body")
}

// usingInFor lowers "for (using a = r(); ...)", which esbuild does not. Package compile has written
// it as "for (const stack = NEW_STACK, a = r(); ...)". For any other statement the result is nil.
//
//	{ const stack = NEW_STACK; try { const a = stack.use(r()); for (; ...) } catch (e) { stack.fail(e) } finally { stack.end() } }
func usingInFor(statement ast.Statement) ast.Node {
	inner := statement
	for label, ok := inner.(*ast.LabelledStatement); ok; label, ok = inner.(*ast.LabelledStatement) {
		inner = label.Statement
	}
	loop, ok := inner.(*ast.ForStatement)
	if !ok {
		return nil
	}
	head, ok := loop.Initializer.(*ast.ForLoopInitializerLexicalDecl)
	if !ok {
		return nil
	}
	first, resources := head.LexicalDeclaration.List[0], head.LexicalDeclaration.List[1:]
	made, await := awaited(first.Initializer)
	if maker, ok := made.(*ast.CallExpression); !ok || helperIn(maker.Callee) != "disposables" {
		return nil
	}
	at, stack := loop.For, Name(nameOf(first.Target))
	first.Initializer, loop.Initializer = made, nil
	for _, resource := range resources {
		resource.Initializer = call(dot(stack.At(resource.Idx0()), "use"), resource.Initializer)
	}
	const thrown Name = "thrown value"
	return block(at, declare(at, token.CONST, first), &ast.TryStatement{
		Try:     at,
		Body:    block(at, declare(at, token.CONST, resources...), statement),
		Catch:   &ast.CatchStatement{Catch: at, Parameter: thrown.At(at), Body: block(at, do(call(dot(stack.At(at), "fail"), thrown.At(at))))},
		Finally: block(at, do(await(call(dot(stack.At(at), "end"))))),
	})
}

// awaited takes off an await, lowered or not, and returns how to put the same on another value.
func awaited(node ast.Expression) (value ast.Expression, await func(ast.Expression) ast.Expression) {
	place := &node
	switch outer := node.(type) {
	case *ast.AwaitExpression:
		place = &outer.Argument
	case *ast.YieldExpression:
		if mark, ok := outer.Argument.(*ast.NewExpression); ok && len(mark.ArgumentList) == 1 {
			place = &mark.ArgumentList[0]
		}
	}
	return *place, func(other ast.Expression) ast.Expression {
		*place = other
		return node
	}
}

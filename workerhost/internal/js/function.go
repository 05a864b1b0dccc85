package js

import (
	"errors"
	"strconv"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/es"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/mathfn"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/regex"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/syntax"
)

// repair makes a function fit for goja, after the visitors given. It gains last parameters, and the result is the arguments for those.
func repair(r *realm.Realm, function *ast.FunctionLiteral, first ...syntax.Visitor) []goja.Value {
	literals, literal := regex.LiftLiterals(r, function)
	powers, power := mathfn.LiftPowers(r, function)
	evals, guard := guardEval(r, function)
	syntax.Walk(function, syntax.Together(append(first, syntax.Mend(func(string) {}), literals, powers, evals)...))
	return []goja.Value{literal, power, guard}
}

// installFunctionClasses sends the code of new Function, and of its async and generator kin, through the same repairs as a module's.
func installFunctionClasses(r *realm.Realm, proxies *es.Proxies) {
	keywords := []string{"function", "async function", "function*"}
	samples, err := r.VM.RunString("[" + strings.Join(keywords, "(){},") + "(){}]") // two of the classes have no global
	realm.Must(err)
	for i, keyword := range keywords {
		prototype := samples.(*goja.Object).Get(strconv.Itoa(i)).(*goja.Object).Prototype()
		standIn := proxies.StandIn(prototype.Get("constructor").(*goja.Object), goja.ProxyTrapConfig{
			Apply: func(_ *goja.Object, _ goja.Value, arguments []goja.Value) goja.Value {
				return newFunction(r, keyword, arguments)
			},
			Construct: func(_ *goja.Object, arguments []goja.Value, class *goja.Object) *goja.Object {
				function := newFunction(r, keyword, arguments)
				if prototype, ok := class.Get("prototype").(*goja.Object); ok {
					realm.Must(function.SetPrototype(prototype))
				}
				return function
			},
		})
		if keyword != "function" {
			realm.Must(standIn.SetPrototype(r.VM.Get("Function").(*goja.Object)))
		}
	}
}

func newFunction(r *realm.Realm, keyword string, arguments []goja.Value) *goja.Object {
	texts, body := make([]string, len(arguments)), ""
	for i, argument := range arguments {
		texts[i] = string(es.EscapedText(argument))
	}
	if last := len(texts) - 1; last >= 0 {
		texts, body = texts[:last], texts[last]
	}
	source := keyword + " anonymous(" + strings.Join(texts, ",") + "\n) {\n" + body + "\n}"
	tree, err := goja.Parse("<eval>", "(function(){return "+source+"})", parser.WithDisableSourceMaps)
	throwSyntax(r, err)
	wrapper := wrapperOf(tree)
	if wrapper == nil || !returnsOnly(wrapper, len(source)) {
		r.Throw("SyntaxError", "the function's parameters or body end too early")
	}
	throwSyntax(r, regex.CheckLiterals(wrapper))
	lifted := repair(r, wrapper)
	program, err := goja.CompileAST(tree, false)
	throwSyntax(r, err)
	maker, err := r.VM.RunProgram(program)
	realm.Must(err)
	run, _ := goja.AssertFunction(maker)
	function, err := run(goja.Undefined(), lifted...)
	realm.Must(err)
	return function.(*goja.Object)
}

// returnsOnly reports whether all that a wrapper does is to return a function of the given length.
func returnsOnly(wrapper *ast.FunctionLiteral, length int) bool {
	function, ok := wrapper.Body.List[0].(*ast.ReturnStatement).Argument.(*ast.FunctionLiteral)
	return ok && int(function.Idx1()-function.Idx0()) == length
}

func throwSyntax(r *realm.Realm, err error) {
	if fault, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		r.Throw("SyntaxError", fault.Message)
	} else if err != nil {
		r.Throw("SyntaxError", err.Error())
	}
}

// guardEval makes eval refuse the code that goja would run wrongly. Its tree cannot be mended:
// only goja's own eval sees the caller's variables, and it takes text and no tree.
func guardEval(r *realm.Realm, function *ast.FunctionLiteral) (syntax.Visitor, goja.Value) {
	guard := syntax.AddParameter(function, "code to evaluate")
	visit := func(node any) (ast.Node, bool) {
		if call, ok := node.(*ast.CallExpression); ok && len(call.ArgumentList) > 0 && namesEval(call.Callee) {
			if _, spreads := call.ArgumentList[0].(*ast.SpreadElement); !spreads {
				call.ArgumentList[0] = guard.Call(call.LeftParenthesis, call.ArgumentList[0])
			}
		}
		return nil, true
	}
	return visit, r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		code := call.Argument(0)
		if !goja.IsString(code) {
			return code
		}
		if tree, err := goja.Parse("<eval>", string(es.EscapedText(code)), parser.WithDisableSourceMaps); err == nil {
			syntax.Walk(tree, syntax.Mend(func(fault string) {
				r.Throw("EvalError", "eval cannot run code that has "+fault+": use new Function, which can")
			}))
			if spelled := mathfn.SpellPowers(tree); spelled != "" {
				return r.VM.ToValue(spelled)
			}
		}
		return code
	})
}

// namesEval finds eval, (0, eval) and globalThis.eval.
func namesEval(callee ast.Expression) bool {
	switch callee := callee.(type) {
	case *ast.Identifier:
		return callee.Name == "eval"
	case *ast.SequenceExpression:
		return namesEval(callee.Sequence[len(callee.Sequence)-1])
	case *ast.DotExpression:
		holder, ok := callee.Left.(*ast.Identifier)
		return ok && callee.Identifier.Name == "eval" && (holder.Name == "globalThis" || holder.Name == "self" || holder.Name == "global")
	}
	return false
}

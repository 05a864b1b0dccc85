package syntax

import (
	"reflect"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// LiftInstanceOf lets a proxy stand on the right of instanceof, which goja refuses. In a module that
// makes proxies, that operand passes through a new last parameter. It returns the argument to pass for that.
func LiftInstanceOf(vm *goja.Runtime, function *ast.FunctionLiteral) goja.Value {
	class := AddParameter(function, "class behind")
	if !strings.Contains(function.Source, "new Proxy(") && !strings.Contains(function.Source, "Proxy.revocable(") {
		return goja.Undefined()
	}
	Walk(function, " instanceof ", func(node any) (ast.Expression, bool) {
		if test, ok := node.(*ast.BinaryExpression); ok && test.Operator == token.INSTANCEOF {
			test.Right = class(test.Right, test.Right)
		}
		return nil, true
	})
	proxyType := reflect.TypeFor[goja.Proxy]()
	return vm.ToValue(func(call goja.FunctionCall) goja.Value {
		operand := call.Argument(0)
		for operand.ExportType() == proxyType {
			target := operand.Export().(goja.Proxy).Target()
			// A trap may supply a test of its own, which goja does run.
			if target == nil || !sameValue(operand.(*goja.Object).GetSymbol(goja.SymHasInstance), target.GetSymbol(goja.SymHasInstance)) {
				break
			}
			operand = target
		}
		return operand
	})
}

func sameValue(a, b goja.Value) bool { return a != nil && b != nil && a.SameAs(b) }

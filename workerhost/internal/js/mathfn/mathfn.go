// Package mathfn replaces the functions of Math whose Go versions are often wrong in the last digits.
//
// Go's math.Log10(0.1) is not -1, and a quarter of its sines differ from those of the C libraries
// that other engines call. These work with about 70 bits and round once, so they nearly always
// give the nearest float, which is also what those libraries aim for.
package mathfn

import (
	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// Install replaces the functions when Math is first read.
func Install(r *realm.Realm) {
	r.Amend("Math", func(holder *goja.Object) { replaceFunctions(r, holder) })
}

func replaceFunctions(r *realm.Realm, holder *goja.Object) {
	vm := r.VM
	define := func(name string, length int, run func(goja.FunctionCall) goja.Value) {
		realm.Must(holder.Set(name, r.Function(name, length, run)))
	}
	for name, f := range map[string]func(float64) float64{
		"sin": sin, "cos": cos, "tan": tan, "asin": asin, "acos": acos, "atan": atan,
		"exp": exp, "log": log, "log2": log2, "log10": log10, "cbrt": cbrt,
		"sinh": sinh, "cosh": cosh, "tanh": tanh, "asinh": asinh, "acosh": acosh,
	} {
		define(name, 1, func(call goja.FunctionCall) goja.Value { return vm.ToValue(f(call.Argument(0).ToFloat())) })
	}
	for name, f := range map[string]func(float64, float64) float64{"atan2": atan2, "pow": pow} {
		define(name, 2, func(call goja.FunctionCall) goja.Value {
			return vm.ToValue(f(call.Argument(0).ToFloat(), call.Argument(1).ToFloat()))
		})
	}
	define("hypot", 2, func(call goja.FunctionCall) goja.Value {
		sides := make([]float64, 0, 4)
		for _, argument := range call.Arguments {
			sides = append(sides, argument.ToFloat())
		}
		return vm.ToValue(hypot(sides))
	})
}

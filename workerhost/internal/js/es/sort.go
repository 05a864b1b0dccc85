package es

import (
	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// installSort corrects how a comparator's answer is read. goja takes -0 for
// "less", so that a descending sort such as -(a.x - b.x) reverses its ties.
// And Bun takes false for "less", so that (a, b) => a > b sorts there.
func installSort(r *realm.Realm, prototype *goja.Object) {
	less, same, greater := r.VM.ToValue(-1), r.VM.ToValue(0), r.VM.ToValue(1)
	no := r.VM.ToValue(false)
	for _, name := range []string{"sort", "toSorted"} {
		wrap(r, prototype, name, func(sort native, call goja.FunctionCall) goja.Value {
			compare := callable(call.Argument(0))
			if compare == nil {
				return sort(call)
			}
			corrected := r.VM.ToValue(func(pair goja.FunctionCall) goja.Value {
				answer := compare(pair)
				switch order := answer.ToFloat(); {
				case order > 0:
					return greater
				case order < 0 || no.SameAs(answer):
					return less
				}
				return same
			})
			return sort(goja.FunctionCall{This: call.This, Arguments: []goja.Value{corrected}})
		})
	}
}

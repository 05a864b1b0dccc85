package es

import (
	"math"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// maxString is the length of Bun's longest string. goja has no limit, and would run out of memory.
const maxString = math.MaxInt32

// installLongStrings refuses at once to make a string that no engine could hold.
func installLongStrings(r *realm.Realm) {
	prototype := member(member(r.VM.GlobalObject(), "String"), "prototype")
	limit := func(name string, length func(call goja.FunctionCall, count float64) float64) {
		wrap(r, prototype, name, func(original native, call goja.FunctionCall) goja.Value {
			if count := call.Argument(0); goja.IsNumber(count) && length(call, count.ToFloat()) > maxString {
				r.Throw("RangeError", "Invalid string length")
			}
			return original(call)
		})
	}
	limit("repeat", func(call goja.FunctionCall, count float64) float64 {
		if text, ok := call.This.(goja.String); ok {
			return float64(text.Length()) * math.Trunc(count)
		}
		return count
	})
	for _, name := range []string{"padStart", "padEnd"} {
		limit(name, func(call goja.FunctionCall, count float64) float64 {
			if filler, ok := call.Argument(1).(goja.String); ok && filler.Length() == 0 {
				return 0
			}
			return count
		})
	}
}

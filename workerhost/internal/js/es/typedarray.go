package es

import (
	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

func installTypedArrays(r *realm.Realm) {
	prototype := member(member(r.VM.GlobalObject(), "Uint8Array"), "prototype").Prototype()
	installSort(r, prototype)

	// goja stops copying at the end of the buffer, not of the view, and overwrites what lies between.
	wrap(r, prototype, "copyWithin", func(copyWithin native, call goja.FunctionCall) goja.Value {
		size := call.This.ToObject(r.VM).Get("length")
		if size == nil {
			return copyWithin(call)
		}
		length := size.ToInteger()
		position := func(argument int, otherwise int64) int64 {
			if goja.IsUndefined(call.Argument(argument)) {
				return otherwise
			}
			index := call.Argument(argument).ToInteger()
			if index < 0 {
				return max(length+index, 0)
			}
			return min(index, length)
		}
		to, from, end := position(0, 0), position(1, 0), position(2, length)
		call.Arguments = []goja.Value{r.VM.ToValue(to), r.VM.ToValue(from), r.VM.ToValue(min(end, from+length-to))}
		return copyWithin(call)
	})
}

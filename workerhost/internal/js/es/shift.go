package es

import (
	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// installShift makes a long queue usable. goja's shift moves an array one property at a time,
// twenty times slower than its splice, which moves the memory.
func installShift(r *realm.Realm) {
	const long = 16
	prototype := member(member(r.VM.GlobalObject(), "Array"), "prototype")
	splice := builtIn(prototype, "splice")
	wrap(r, prototype, "shift", func(shift native, call goja.FunctionCall) goja.Value {
		// A proxy or a subclass could tell the two apart.
		array, ok := call.This.(*goja.Object)
		if !ok || !isArray(array) || array.Prototype() != prototype || array.Get("length").ToInteger() < long {
			return shift(call)
		}
		removed := splice(goja.FunctionCall{This: array, Arguments: []goja.Value{r.VM.ToValue(0), r.VM.ToValue(1)}})
		return orUndefined(removed.(*goja.Object).Get("0"))
	})
}

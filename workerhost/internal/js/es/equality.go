package es

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// installEquality makes a whole number equal itself. goja holds one as an integer, but ++ and --
// can leave it a float, as in a loop that starts at Math.ceil(-0.5), and these functions tell the two apart.
func installEquality(r *realm.Realm) {
	global, float := r.VM.GlobalObject(), reflect.TypeOf(goja.NaN())
	normal := func(value goja.Value) goja.Value {
		if reflect.TypeOf(value) == float {
			return r.VM.ToValue(value.ToFloat())
		}
		return value
	}
	normalize := func(holder *goja.Object, names ...string) {
		for _, name := range names {
			wrap(r, holder, name, func(original native, call goja.FunctionCall) goja.Value {
				for i, argument := range call.Arguments {
					call.Arguments[i] = normal(argument)
				}
				return original(call)
			})
		}
	}
	r.Amend("Set", func(class *goja.Object) { normalize(member(class, "prototype"), "add", "has", "delete") })
	r.Amend("Map", func(class *goja.Object) {
		normalize(member(class, "prototype"), "set", "get", "has", "delete", "getOrInsert", "getOrInsertComputed")
		wrap(r, class, "groupBy", func(groupBy native, call goja.FunctionCall) goja.Value {
			if keyOf := callable(call.Argument(1)); keyOf != nil {
				call.Arguments = []goja.Value{call.Argument(0), r.VM.ToValue(func(item goja.FunctionCall) goja.Value { return normal(keyOf(item)) })}
			}
			return groupBy(call)
		})
	})
	normalize(member(global, "Object"), "is")
	installIncludes(r)
}

// installIncludes also finds undefined in a hole, which goja misses after map or a change of length.
func installIncludes(r *realm.Realm) {
	prototype := member(member(r.VM.GlobalObject(), "Array"), "prototype")
	indexOf := builtIn(prototype, "indexOf")
	wrap(r, prototype, "includes", func(includes native, call goja.FunctionCall) goja.Value {
		switch wanted := call.Argument(0); {
		case !isArray(call.This):
		case goja.IsNumber(wanted) && !goja.IsNaN(wanted):
			return r.VM.ToValue(indexOf(call).ToInteger() >= 0)
		case goja.IsUndefined(wanted):
			call.This = filled(r.VM, call.This)
		}
		return includes(call)
	})
}

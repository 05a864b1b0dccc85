package es

import (
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/layout"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// installHoles mends the functions that read a hole as undefined. After map, pop or a change of length, goja can
// take an array with holes for one without, and these functions then hand on Go's nil as if it were a value.
func installHoles(r *realm.Realm) {
	global := r.VM.GlobalObject()
	arrays, reflection := member(global, "Array"), member(global, "Reflect")
	for _, name := range []string{"with", "toReversed", "toSorted", "toSpliced"} {
		wrap(r, member(arrays, "prototype"), name, func(original native, call goja.FunctionCall) goja.Value {
			call.This = filled(r.VM, call.This)
			return original(call)
		})
	}
	fillArgument := func(holder *goja.Object, name string, position int) {
		wrap(r, holder, name, func(original native, call goja.FunctionCall) goja.Value {
			if list := call.Argument(position); hasHiddenHoles(list) {
				call.Arguments = slices.Clone(call.Arguments)
				call.Arguments[position] = filled(r.VM, list)
			}
			return original(call)
		})
	}
	fillArgument(arrays, "from", 0)
	fillArgument(member(member(global, "Function"), "prototype"), "apply", 1)
	fillArgument(reflection, "apply", 2)
	fillArgument(reflection, "construct", 1)
	wrap(r, member(arrays, "prototype"), "splice", spliceHoles)
}

// spliceHoles keeps the holes in what splice returns. It looks only at the part that is removed.
func spliceHoles(splice native, call goja.FunctionCall) goja.Value {
	items := layout.DenseItems(call.This)
	if len(items) == 0 || !goja.IsNumber(call.Argument(0)) {
		return splice(call)
	}
	start := call.Argument(0).ToInteger()
	if start < 0 {
		start = max(start+int64(len(items)), 0)
	}
	items = items[min(start, int64(len(items))):]
	if count := call.Argument(1); goja.IsNumber(count) {
		items = items[:min(max(count.ToInteger(), 0), int64(len(items)))]
	}
	if !slices.Contains(items, nil) {
		return splice(call)
	}
	items = slices.Clone(items)
	removed := splice(call).(*goja.Object)
	for i, item := range items {
		if item == nil {
			realm.Must(removed.Delete(strconv.Itoa(i)))
		}
	}
	return removed
}

func hasHiddenHoles(value goja.Value) bool { return slices.Contains(layout.DenseItems(value), nil) }

// filled returns a copy without holes of an array in which goja has overlooked some, and any other value as it is.
func filled(vm *goja.Runtime, value goja.Value) goja.Value {
	if !hasHiddenHoles(value) {
		return value
	}
	items := make([]goja.Value, value.(*goja.Object).Get("length").ToInteger())
	for i := range items {
		items[i] = orUndefined(value.(*goja.Object).Get(strconv.Itoa(i)))
	}
	return newArray(vm, items)
}

func orUndefined(value goja.Value) goja.Value {
	if value == nil {
		return goja.Undefined()
	}
	return value
}

func newArray(vm *goja.Runtime, values []goja.Value) *goja.Object {
	items := make([]any, len(values))
	for i, value := range values {
		items[i] = value
	}
	return vm.NewArray(items...)
}

package es

import (
	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/layout"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// installSort takes over sorting with a comparator. goja's makes up to twice the calls that it needs,
// and takes -0 for "less", so that a descending sort such as -(a.x - b.x) reverses its ties.
func installSort(r *realm.Realm, prototype *goja.Object) {
	vm, reflection := r.VM, member(r.VM.GlobalObject(), "Reflect")
	forEach, set, remove := builtIn(prototype, "forEach"), builtIn(reflection, "set"), builtIn(reflection, "deleteProperty")
	no, same := vm.ToValue(false), vm.ToValue(0)
	sortInPlace := func(list *goja.Object, compare native) goja.Value {
		items, pair := make([]goja.Value, 0, len(layout.DenseItems(list))), make([]goja.Value, 2)
		present, end := 0, int64(0)
		forEach(goja.FunctionCall{This: list, Arguments: []goja.Value{vm.ToValue(func(item goja.FunctionCall) goja.Value {
			if present, end = present+1, item.Argument(1).ToInteger()+1; !goja.IsUndefined(item.Argument(0)) {
				items = append(items, item.Argument(0))
			}
			return goja.Undefined()
		})}})
		sortValues(items, func(a, b goja.Value) bool {
			pair[0], pair[1] = a, b
			answer := compare(goja.FunctionCall{This: goja.Undefined(), Arguments: pair})
			return no.SameAs(answer) || answer.ToFloat() < 0 // Bun takes false for "less", so that (a, b) => a > b sorts there
		})
		// Then come the undefined items, and then the holes.
		change := goja.FunctionCall{Arguments: []goja.Value{list, nil, nil}}
		for i := range int(end) {
			write := set
			change.Arguments[1], change.Arguments[2] = vm.ToValue(i), goja.Undefined()
			if i < len(items) {
				change.Arguments[2] = items[i]
			} else if i >= present {
				write = remove
			}
			if !write(change).ToBoolean() {
				panic(vm.NewTypeError("Cannot sort: item %d is read-only", i))
			}
		}
		return list
	}
	wrap(r, prototype, "sort", func(sort native, call goja.FunctionCall) goja.Value {
		if compare := callable(call.Argument(0)); compare != nil {
			return sortInPlace(call.This.ToObject(vm), compare)
		}
		return sort(call)
	})
	wrap(r, prototype, "toSorted", func(toSorted native, call goja.FunctionCall) goja.Value {
		compare := callable(call.Argument(0))
		if compare == nil {
			return toSorted(call)
		}
		call.Arguments = []goja.Value{vm.ToValue(func(goja.FunctionCall) goja.Value { return same })} // which only copies
		return sortInPlace(toSorted(call).(*goja.Object), compare)
	})
}

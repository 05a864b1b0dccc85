package intl

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/parts"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

type native = func(goja.FunctionCall) goja.Value

// slots ties Go values to ordinary objects, in a WeakMap that plugin code never sees.
type slots struct {
	table    *goja.Object
	get, set goja.Callable
}

// slot has nothing that goja would show to JavaScript.
type slot struct{ state any }

func newSlots(vm *goja.Runtime) slots {
	table, err := vm.New(vm.Get("WeakMap"))
	realm.Must(err)
	get, _ := goja.AssertFunction(table.Get("get"))
	set, _ := goja.AssertFunction(table.Get("set"))
	return slots{table, get, set}
}

// stateOf returns the state of an instance of the class whose state is a T.
func stateOf[T any](in *intl, value goja.Value) (state T, ok bool) {
	if _, isObject := value.(*goja.Object); !isObject || in.slots.table == nil {
		return state, false
	}
	found, err := in.slots.get(in.slots.table, value)
	realm.Must(err)
	if held, isSlot := found.Export().(*slot); isSlot {
		state, ok = held.state.(T)
	}
	return state, ok
}

// class is a constructor of Intl whose instances hold a T.
type class[T any] struct {
	*intl
	name                   string
	constructor, prototype *goja.Object
}

func defineClass[T any](in *intl, namespace *goja.Object, name string, build func(locales, options goja.Value) T) class[T] {
	c := class[T]{intl: in, name: name}
	c.constructor = in.VM.ToValue(func(call goja.ConstructorCall) *goja.Object {
		state := build(call.Argument(0), call.Argument(1))
		if call.NewTarget == nil { // goja then does not tell whether there was a new, and Intl.NumberFormat() needs none
			return c.instance(state)
		}
		return c.attach(call.This, state)
	}).(*goja.Object)
	c.prototype = c.constructor.Get("prototype").(*goja.Object)
	in.setTag(c.prototype, "Intl."+name)
	realm.Must(c.constructor.DefineDataProperty("name", in.VM.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	in.define(namespace, name, c.constructor)
	return c
}

func (c class[T]) instance(state T) *goja.Object {
	return c.attach(c.VM.CreateObject(c.prototype), state)
}

func (c class[T]) attach(instance *goja.Object, state T) *goja.Object {
	_, err := c.slots.set(c.slots.table, instance, c.VM.ToValue(&slot{state}))
	realm.Must(err)
	return instance
}

// supports adds supportedLocalesOf.
func (c class[T]) supports(available availability) {
	c.intl.method(c.constructor, "supportedLocalesOf", 1, func(call goja.FunctionCall) goja.Value {
		return c.tagArray(slices.DeleteFunc(c.requestedTags(call.Argument(0)), func(t tag) bool {
			_, ok := lookUp(t, available)
			return !ok
		}))
	})
}

func (c class[T]) this(call goja.FunctionCall, member string) T {
	state, ok := stateOf[T](c.intl, call.This)
	if !ok {
		c.typeError("Intl.%s.prototype.%s was used on something that is not an Intl.%[1]s", c.name, member)
	}
	return state
}

func (c class[T]) method(name string, length int, run func(T, goja.FunctionCall) goja.Value) {
	c.intl.method(c.prototype, name, length, func(call goja.FunctionCall) goja.Value { return run(c.this(call, name), call) })
}

func (c class[T]) getter(name string, get func(T) goja.Value) {
	getter := c.Function("get "+name, 0, func(call goja.FunctionCall) goja.Value { return get(c.this(call, name)) })
	realm.Must(c.prototype.DefineAccessorProperty(name, getter, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// bound adds a method that can be passed on without its object, as in list.map(formatter.format).
func (c class[T]) bound(name string, length int, cached func(T) *goja.Value, run func(T, goja.FunctionCall) goja.Value) {
	c.getter(name, func(state T) goja.Value {
		function := cached(state)
		if *function == nil {
			*function = c.Function("", length, func(call goja.FunctionCall) goja.Value { return run(state, call) })
		}
		return *function
	})
}

// formats adds a method that returns text, and its twin that returns the parts.
func (c class[T]) formats(name string, length int, format func(T, goja.FunctionCall) parts.List) {
	c.method(name, length, func(state T, call goja.FunctionCall) goja.Value { return c.text(format(state, call)) })
	c.method(name+"ToParts", length, func(state T, call goja.FunctionCall) goja.Value {
		return c.partArray(format(state, call), name == "formatRange")
	})
}

// formatsBound is formats with a bound format method.
func (c class[T]) formatsBound(cached func(T) *goja.Value, format func(T, goja.FunctionCall) parts.List) {
	c.formats("format", 1, format)
	c.bound("format", 1, cached, func(state T, call goja.FunctionCall) goja.Value { return c.text(format(state, call)) })
}

func (in *intl) define(holder *goja.Object, name string, value goja.Value) {
	realm.Must(holder.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

func (in *intl) method(holder *goja.Object, name string, length int, run native) {
	in.define(holder, name, in.Function(name, length, run))
}

func (in *intl) setTag(object *goja.Object, name string) {
	realm.Must(object.DefineDataPropertySymbol(goja.SymToStringTag, in.VM.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// record makes an object from names and values in turn. It leaves out nil and "".
func (in *intl) record(entries ...any) *goja.Object {
	object := in.VM.NewObject()
	for entry := range slices.Chunk(entries, 2) {
		if entry[1] != nil && entry[1] != "" {
			realm.Must(object.DefineDataProperty(entry[0].(string), in.VM.ToValue(entry[1]), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		}
	}
	return object
}

func array[T any](in *intl, items []T) *goja.Object {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item
	}
	return in.VM.NewArray(values...)
}

func (in *intl) text(list parts.List) goja.Value { return in.VM.ToValue(list.String()) }

func (in *intl) partArray(list parts.List, isRange bool) goja.Value {
	objects := make([]any, len(list))
	for i, part := range list {
		if isRange && part.Source == "" {
			part.Source = "shared"
		}
		objects[i] = in.record("type", part.Type, "value", in.VM.ToValue(part.Value), "source", part.Source, "unit", part.Unit)
	}
	return in.VM.NewArray(objects...)
}

func (in *intl) rangeError(format string, args ...any) {
	in.Throw("RangeError", fmt.Sprintf(format, args...))
}

func (in *intl) typeError(format string, args ...any) {
	panic(in.VM.NewTypeError("%s", fmt.Sprintf(format, args...)))
}

package worker

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// export finds a named export, or else that property of the default export. The value is nil if there is neither.
func (w *worker) export(name string) (value, owner goja.Value) {
	if value = w.ownProperty(w.exports, name); value != nil {
		return value, goja.Undefined()
	}
	return w.ofDefault(name)
}

func (w *worker) ofDefault(name string) (value, owner goja.Value) {
	owner = w.ownProperty(w.exports, "default")
	// The default export may be an instance of a class, whose methods it inherits.
	if value = property(owner, name); value == nil || value.SameAs(orNull(w.realm.VM.NewObject().Get(name))) {
		return nil, nil
	}
	return value, owner
}

// member finds an own property of an exported table, such as aiTools, or else of the default export's.
func (w *worker) member(table, name string) (value, owner goja.Value) {
	owner = w.ownProperty(w.exports, table)
	if value = w.ownProperty(owner, name); value != nil {
		return value, owner
	}
	owner, _ = w.ofDefault(table)
	return w.ownProperty(owner, name), owner
}

func (w *worker) ownProperty(holder goja.Value, name string) goja.Value {
	object, ok := holder.(*goja.Object)
	if !ok {
		return nil
	}
	// Asking is slow, and only a name that the prototype has too leaves a doubt.
	if prototype := object.Prototype(); prototype != nil && prototype.Get(name) != nil && !slices.Contains(object.GetOwnPropertyNames(), name) {
		return nil
	}
	return property(object, name)
}

// property is nil when holder is no object, or the value is undefined.
func property(holder goja.Value, name string) goja.Value {
	if object, ok := holder.(*goja.Object); ok {
		if value := object.Get(name); value != nil && !goja.IsUndefined(value) {
			return value
		}
	}
	return nil
}

func isFunction(value goja.Value) bool {
	_, ok := goja.AssertFunction(value)
	return ok
}

func (w *worker) listExports() wire.Exports {
	names := append(w.exports.Keys(), "activate", "deactivate")
	if fallback, ok := w.ownProperty(w.exports, "default").(*goja.Object); ok {
		names = append(names, fallback.Keys()...)
	}
	slices.Sort(names)
	exports := wire.Exports{Tools: w.listFunctions("aiTools"), Commands: w.listFunctions("commands")}
	_ = w.realm.VM.Try(func() {
		exports.Defines = slices.ContainsFunc(exports.Tools, func(key string) bool { return w.declarerOf(key) != nil })
	})
	for _, name := range slices.Compact(names) {
		// An export whose getter throws is one that cannot be used, and no reason to refuse the rest.
		_ = w.realm.VM.Try(func() {
			value, _ := w.export(name)
			if value != nil {
				exports.Values = append(exports.Values, name)
			}
			if isFunction(value) {
				exports.Functions = append(exports.Functions, name)
			}
			if isFunction(property(value, "generate")) {
				exports.Operations = append(exports.Operations, name)
			}
		})
	}
	return exports
}

func (w *worker) listFunctions(table string) (names []string) {
	_ = w.realm.VM.Try(func() {
		fallback, _ := w.ofDefault(table)
		for _, value := range []goja.Value{w.ownProperty(w.exports, table), fallback} {
			if object, ok := value.(*goja.Object); ok {
				names = append(names, slices.DeleteFunc(object.GetOwnPropertyNames(), func(name string) bool { return !isFunction(object.Get(name)) })...)
			}
		}
	})
	return names
}

func define(object *goja.Object, name string, value goja.Value) {
	realm.Must(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

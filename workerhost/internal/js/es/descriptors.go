package es

import (
	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// installDescriptors loads a global that is asked for its descriptor, which would otherwise be that of the accessor that waits for its first use.
func installDescriptors(r *realm.Realm) {
	global := r.VM.GlobalObject()
	load := func(descriptor goja.Value) bool {
		object, ok := descriptor.(*goja.Object)
		return ok && r.LoadIfLazy(object.Get("get"))
	}
	for _, holder := range []string{"Object", "Reflect"} {
		wrap(r, member(global, holder), "getOwnPropertyDescriptor", func(describe native, call goja.FunctionCall) goja.Value {
			if descriptor := describe(call); !load(descriptor) {
				return descriptor
			}
			return describe(call)
		})
	}
	wrap(r, member(global, "Object"), "getOwnPropertyDescriptors", func(describe native, call goja.FunctionCall) goja.Value {
		descriptors, loaded := describe(call).(*goja.Object), false
		for _, name := range descriptors.Keys() {
			loaded = load(descriptors.Get(name)) || loaded
		}
		if loaded {
			return describe(call)
		}
		return descriptors
	})
}

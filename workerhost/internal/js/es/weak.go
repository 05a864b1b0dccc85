package es

import (
	"weak"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

func weakNatives(r *realm.Realm) *goja.Object {
	natives := r.VM.CreateObject(nil)
	realm.Must(natives.Set("weaken", func(call goja.FunctionCall) goja.Value {
		pointer := weak.Make(call.Argument(0).(*goja.Object))
		return r.VM.ToValue(func(goja.FunctionCall) goja.Value {
			if target := pointer.Value(); target != nil {
				return target
			}
			return goja.Undefined()
		})
	}))
	realm.Must(natives.Set("later", func(call goja.FunctionCall) goja.Value {
		run, _ := goja.AssertFunction(call.Argument(0))
		defer r.SetOwner(r.Owner())
		r.SetOwner(nil) // the task outlives the call that set it, and must not fail that call
		r.After(0, func() error {
			_, err := run(goja.Undefined())
			return err
		})
		return goja.Undefined()
	}))
	return natives
}

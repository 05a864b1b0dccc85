package web

import (
	"time"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

func timerNatives(r *realm.Realm) natives {
	waiting := map[int64]*realm.Timer{}
	cancel := func(id int64) {
		if timer := waiting[id]; timer != nil {
			r.Cancel(timer)
			delete(waiting, id)
		}
	}
	return natives{
		"schedule": func(call goja.FunctionCall) goja.Value {
			id := call.Argument(0).ToInteger()
			run, _ := goja.AssertFunction(call.Argument(2))
			cancel(id)
			waiting[id] = r.After(time.Duration(call.Argument(1).ToInteger())*time.Millisecond, func() error {
				delete(waiting, id)
				_, err := run(goja.Undefined())
				return err
			})
			return goja.Undefined()
		},
		"cancel": func(call goja.FunctionCall) goja.Value {
			cancel(call.Argument(0).ToInteger())
			return goja.Undefined()
		},
		"report": report(r),
	}
}

// report hands its argument to the realm as an exception that nothing caught.
func report(r *realm.Realm) func(goja.FunctionCall) goja.Value {
	return func(call goja.FunctionCall) goja.Value {
		r.Uncaught(r.Owner(), r.VM.Try(func() { panic(call.Argument(0)) }))
		return goja.Undefined()
	}
}

package web

import (
	"time"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

func (p *platform) timerNatives() natives {
	waiting := map[int64]*realm.Timer{}
	cancel := func(id int64) {
		if timer := waiting[id]; timer != nil {
			p.Cancel(timer)
			delete(waiting, id)
		}
	}
	return natives{
		"schedule": func(call goja.FunctionCall) goja.Value {
			id := call.Argument(0).ToInteger()
			run, _ := goja.AssertFunction(call.Argument(2))
			cancel(id)
			waiting[id] = p.After(time.Duration(call.Argument(1).ToInteger())*time.Millisecond, func() error {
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
		"report": func(call goja.FunctionCall) goja.Value {
			p.Uncaught(p.Owner(), p.VM.Try(func() { panic(call.Argument(0)) }))
			return goja.Undefined()
		},
	}
}

func (p *platform) now(goja.FunctionCall) goja.Value {
	return p.VM.ToValue(float64(time.Since(p.started)) / float64(time.Millisecond))
}

func (p *platform) timeOrigin(goja.FunctionCall) goja.Value {
	return p.VM.ToValue(float64(p.started.UnixMicro()) / 1000)
}

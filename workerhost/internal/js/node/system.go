package node

import (
	"net/http"
	"net/netip"
	"runtime"
	"runtime/debug"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/node/builtin"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// Files answers fs, as inventory.Answer does. The worker has no file of its own to open.
type Files func(verb, name string) (value, data []byte, err error)

// ProvideFiles gives fs its answers.
func ProvideFiles(r *realm.Realm, files Files) {
	r.Provide("files", func() *goja.Object {
		return r.Function("files", 2, func(call goja.FunctionCall) goja.Value {
			value, data, err := files(call.Argument(0).String(), call.Argument(1).String())
			if err != nil {
				r.Throw("Error", err.Error())
			}
			if len(value) == 0 {
				return r.VM.ToValue(r.VM.NewArrayBuffer(data))
			}
			values, err := r.JSON.Decode(value)
			realm.Must(err)
			return values[0]
		})
	})
}

func (p *platform) askForFile(call goja.FunctionCall) goja.Value {
	ask, _ := goja.AssertFunction(p.Provided("files"))
	answer, err := ask(goja.Undefined(), call.Arguments...)
	realm.Must(err)
	return answer
}

func (p *platform) isBuiltin(call goja.FunctionCall) goja.Value {
	_, ok := builtin.Find(call.Argument(0).String())
	return p.VM.ToValue(ok)
}

func (p *platform) builtins(goja.FunctionCall) goja.Value {
	var names []any
	for _, module := range builtin.Modules {
		names = append(names, module.Name)
	}
	return p.VM.NewArray(names...)
}

func (p *platform) log(call goja.FunctionCall) goja.Value {
	p.Log(call.Argument(0).String(), call.Argument(1).String())
	return goja.Undefined()
}

func (p *platform) reactions(goja.FunctionCall) goja.Value { return p.VM.ToValue(p.Reactions()) }

func (p *platform) task(goja.FunctionCall) goja.Value { return p.VM.ToValue(p.Handovers()) }

// memory gives the worker's own heap, and the size that its collector aims to stay below.
func (p *platform) memory(goja.FunctionCall) goja.Value {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return p.VM.NewArray(memory.HeapAlloc, debug.SetMemoryLimit(-1))
}

func (p *platform) ipVersion(call goja.FunctionCall) goja.Value {
	switch address, err := netip.ParseAddr(call.Argument(0).String()); {
	case err != nil:
		return p.VM.ToValue(0)
	case address.Is4():
		return p.VM.ToValue(4)
	}
	return p.VM.ToValue(6)
}

func (p *platform) statusTexts(goja.FunctionCall) goja.Value {
	var pairs []any
	for code := 100; code < 600; code++ {
		if text := http.StatusText(code); text != "" {
			pairs = append(pairs, p.VM.NewArray(code, text))
		}
	}
	return p.VM.NewArray(pairs...)
}

package worker

import (
	"errors"
	"slices"

	"github.com/dop251/goja"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/jsonvalue"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/web"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// pluginContext is the ctx that activate gets. It shows only what was granted,
// which is a courtesy: the host checks each request again.
func (w *worker) pluginContext() *goja.Object {
	if w.context != nil {
		return w.context
	}
	vm := w.realm.VM
	ctx, log := vm.NewObject(), vm.NewObject()
	define(ctx, "pluginId", vm.ToValue(w.setup.PluginID))
	define(ctx, "capabilities", w.parse(wire.Encode(w.setup.Capabilities)))
	define(ctx, "config", w.parse(w.setup.Config))
	define(ctx, "log", log)
	format := web.Formatter(w.realm)
	for _, level := range []string{"debug", "info", "warn", "error"} {
		define(log, level, vm.ToValue(func(call goja.FunctionCall) goja.Value {
			w.log.write(level, format(call.Arguments))
			return goja.Undefined()
		}))
	}
	for _, method := range wire.Methods {
		if !slices.Contains(w.setup.Capabilities, method.Needs) {
			continue
		}
		if ctx.Get(method.Surface) == nil {
			define(ctx, method.Surface, vm.NewObject())
		}
		define(ctx.Get(method.Surface).(*goja.Object), method.Name, vm.ToValue(func(call goja.FunctionCall) goja.Value {
			reply := w.request("", method, call)
			if method == wire.RegisterCommand && isFunction(call.Argument(1)) {
				w.handlers[property(call.Argument(0), "id").String()] = call.Argument(1)
			}
			return reply
		}))
	}
	w.context = ctx
	return ctx
}

// request blocks until the host answers, and throws what the host refuses.
func (w *worker) request(prefix string, method wire.Method, call goja.FunctionCall) goja.Value {
	request := wire.Request{Method: prefix + method.String()}
	room := wire.MaxRequestArguments
	for i := range method.Arity {
		argument, err := w.realm.JSON.Encode(nil, call.Argument(i), room)
		switch {
		case errors.Is(err, jsonvalue.ErrUndefined):
			argument = []byte("null")
		case errors.Is(err, pluginsdk.ErrValueTooLarge) && method == wire.SetItem:
			panic(w.newError(wire.Failure{Name: wire.QuotaClass, Tag: wire.QuotaTag, Message: "the value is more than a plugin may store"}))
		case errors.Is(err, pluginsdk.ErrValueTooLarge):
			w.realm.Throw("RangeError", method.String()+": an argument is too large")
		case err != nil:
			w.realm.Throw("TypeError", method.String()+": "+w.valueFailure("an argument", err).Message)
		}
		room -= len(argument)
		request.Arguments = append(request.Arguments, jsontext.Value(argument))
	}
	reply, refusal := w.ask(request)
	if refusal != nil {
		panic(w.newError(*refusal))
	}
	return w.parse(reply.Value)
}

// parse gives the host's JSON as a value, and undefined for none.
func (w *worker) parse(data []byte) goja.Value {
	values, err := w.realm.JSON.Decode(data)
	if err != nil {
		w.realm.Throw("TypeError", "the host's answer is "+err.Error())
	}
	if len(values) == 0 {
		return goja.Undefined()
	}
	return values[0]
}

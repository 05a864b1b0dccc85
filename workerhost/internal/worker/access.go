package worker

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dop251/goja"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/workerhost/internal/access"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/web"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// installAccess offers what the manifest asks for. None of it is a guard: the host checks each request.
func (w *worker) installAccess() {
	w.realm.Provide("access", w.accessNatives)
	if len(w.setup.Access.Hosts) > 0 {
		web.InstallFetch(w.realm, w.fetchNatives)
	}
}

// accessNatives are the SDK's hosts, secrets, folders and storage.
func (w *worker) accessNatives() *goja.Object {
	vm, names := w.realm.VM, w.setup.Access
	natives := vm.NewObject()
	group := func(name string) *goja.Object {
		object := vm.NewObject()
		define(natives, name, object)
		return object
	}
	fix := func(holder *goja.Object, name string, value any) {
		realm.Must(holder.DefineDataProperty(name, vm.ToValue(value), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_TRUE))
	}
	hosts, secrets, folders, storage := group("hosts"), group("secrets"), group("folders"), group("storage")
	for _, name := range slices.Sorted(maps.Keys(names.Hosts)) {
		if origin := names.Hosts[name]; origin != "" {
			fix(hosts, name, origin)
			continue
		}
		refuse := func(goja.FunctionCall) goja.Value {
			panic(w.newError(accessFailure(access.NotGranted, "the host %s is not granted", name)))
		}
		realm.Must(hosts.DefineAccessorProperty(name, vm.ToValue(refuse), nil, goja.FLAG_FALSE, goja.FLAG_FALSE))
	}
	for _, name := range slices.Sorted(maps.Keys(names.Secrets)) {
		fix(secrets, name, names.Secrets[name])
	}
	files := &fileQueue{worker: w}
	for _, name := range names.Folders {
		fix(folders, name, files.newFolder(name))
	}
	for _, method := range []wire.Method{wire.GetItem, wire.SetItem, wire.DeleteItem, wire.ListKeys} {
		define(storage, method.Name, w.realm.Function(method.Name, method.Arity, func(call goja.FunctionCall) goja.Value {
			return w.request(wire.AccessPrefix, method, call)
		}))
	}
	return natives
}

func accessFailure(code, format string, arguments ...any) wire.Failure {
	return wire.Failure{Name: wire.AccessClass, Tag: wire.AccessTag, Code: code, Message: fmt.Sprintf(format, arguments...)}
}

// fetchNatives are the Transport of the web part "fetch". Each request gives [promise, abort].
func (w *worker) fetchNatives() *goja.Object {
	vm := w.realm.VM
	natives := vm.NewObject()
	define(natives, "maxBody", vm.ToValue(access.MaxBody))
	for name, method := range map[string]string{"send": wire.Fetch, "read": wire.ReadBody, "close": wire.CloseBody} {
		define(natives, name, vm.ToValue(func(call goja.FunctionCall) goja.Value {
			argument, err := w.realm.JSON.Encode(nil, call.Argument(0), wire.MaxRequestArguments)
			if err != nil {
				w.realm.Throw("TypeError", "fetch failed: "+w.valueFailure("the request", err).Message)
			}
			request := wire.Request{Method: method, Arguments: []jsontext.Value{argument}}
			if body := call.Argument(1); !goja.IsUndefined(body) {
				request.Data, _ = web.Bytes(body)
			}
			if len(request.Data) > access.MaxBody {
				panic(w.newError(accessFailure(access.OverLimit, "the request's body is over the limit of %d MiB", access.MaxBody>>20)))
			}
			promise, settle := w.newAnswer(func(reply wire.Reply) (goja.Value, *wire.Failure) {
				return vm.NewArray(w.parse(reply.Value), vm.NewArrayBuffer(slices.Clip(reply.Data))), nil
			})
			abort := w.askLater(request, settle)
			return vm.NewArray(promise, func(goja.FunctionCall) goja.Value {
				abort()
				return goja.Undefined()
			})
		}))
	}
	return natives
}

// newAnswer returns a promise, and what settles it with the host's answer.
func (w *worker) newAnswer(valueOf func(wire.Reply) (goja.Value, *wire.Failure)) (goja.Value, func(wire.Reply, *wire.Failure)) {
	promise, resolve, reject := w.realm.VM.NewPromise()
	// Made now, so that its stack shows the line that asked.
	thrown := w.newError(wire.Failure{Name: "Error"})
	return w.realm.VM.ToValue(promise), func(reply wire.Reply, failure *wire.Failure) {
		var value goja.Value
		if failure == nil {
			value, failure = valueOf(reply)
		}
		if failure == nil {
			realm.Must(resolve(value))
			return
		}
		model := w.newError(*failure)
		realm.Must(thrown.SetPrototype(model.Prototype()))
		realm.Must(thrown.Set("message", failure.Message))
		for _, key := range model.Keys() {
			define(thrown, key, model.Get(key))
		}
		realm.Must(reject(thrown))
	}
}

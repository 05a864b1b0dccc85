package es

import (
	"reflect"
	"strings"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/layout"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// Proxies makes proxies of functions that work. goja refuses one on the right of
// instanceof, and gives its apply and construct traps an array that later calls overwrite.
type Proxies struct {
	realm      *realm.Realm
	reflectGet native
	// gojaHasInstance is Function.prototype[Symbol.hasInstance], and hasInstance what proxies have in its place.
	gojaHasInstance, hasInstance goja.Value

	// goja calls a trap as soon as it has looked it up, so one function can forward them all.
	forward goja.Value
	found   foundTrap
}

type foundTrap struct {
	name    string
	handler *goja.Object
	run     native
}

func installProxies(r *realm.Realm) *Proxies {
	global := r.VM.GlobalObject()
	functions := member(member(global, "Function"), "prototype")
	p := &Proxies{realm: r, reflectGet: builtIn(member(global, "Reflect"), "get"), gojaHasInstance: functions.GetSymbol(goja.SymHasInstance)}
	class := member(global, "Proxy")
	r.Lazy(global, func() *goja.Object {
		holder := r.VM.NewObject()
		put(holder, "Proxy", p.mendClass(class))
		return holder
	}, "Proxy")

	// goja knows no text for a proxy of a proxy, and no name for a built-in behind one.
	wrap(r, functions, "toString", func(toString native, call goja.FunctionCall) goja.Value {
		if !isProxy(call.This) {
			return toString(call)
		}
		for isProxy(call.This) {
			target := call.This.Export().(goja.Proxy).Target()
			if target == nil {
				r.Throw("TypeError", "the proxy has been revoked")
			}
			call.This = target
		}
		const hidden = "{ [native code] }"
		if text := toString(call); strings.HasSuffix(text.String(), hidden) {
			return text
		}
		return r.VM.ToValue("function () " + hidden)
	})
	return p
}

func isProxy(value goja.Value) bool { return value.ExportType() == reflect.TypeFor[goja.Proxy]() }

// StandIn puts a proxy in the place of one of goja's classes, which is the only way to tell a call from new.
func (p *Proxies) StandIn(class *goja.Object, traps goja.ProxyTrapConfig) *goja.Object {
	standIn := p.around(class, traps)
	realm.Must(member(class, "prototype").DefineDataProperty("constructor", standIn, goja.FLAG_NOT_SET, goja.FLAG_NOT_SET, goja.FLAG_NOT_SET))
	if global, name := p.realm.VM.GlobalObject(), class.Get("name").String(); global.Get(name) == class {
		realm.Must(global.Set(name, standIn))
	}
	return standIn
}

func (p *Proxies) around(class *goja.Object, traps goja.ProxyTrapConfig) *goja.Object {
	traps.GetSym = func(target *goja.Object, key *goja.Symbol, receiver goja.Value) goja.Value {
		if key == goja.SymHasInstance && target.GetSymbol(key) == p.gojaHasInstance {
			return p.instanceTest()
		}
		return p.reflectGet(goja.FunctionCall{Arguments: []goja.Value{target, key, receiver}})
	}
	return p.realm.VM.ToValue(p.realm.VM.NewProxy(class, &traps)).(*goja.Object)
}

func (p *Proxies) instanceTest() goja.Value {
	if p.hasInstance != nil {
		return p.hasInstance
	}
	vm, ordinary := p.realm.VM, p.gojaHasInstance.Export().(native)
	p.hasInstance = p.realm.Function("[Symbol.hasInstance]", 1, func(call goja.FunctionCall) goja.Value {
		object, isObject := call.Argument(0).(*goja.Object)
		if !isObject {
			return vm.ToValue(false)
		}
		if !isProxy(call.This) {
			return ordinary(call)
		}
		prototype, ok := call.This.(*goja.Object).Get("prototype").(*goja.Object)
		if !ok {
			panic(vm.NewTypeError("instanceof needs a function whose prototype is an object"))
		}
		for object = object.Prototype(); object != nil && object != prototype; {
			object = object.Prototype()
		}
		return vm.ToValue(object != nil)
	})
	return p.hasInstance
}

func (p *Proxies) mendClass(class *goja.Object) *goja.Object {
	vm := p.realm.VM
	p.forward = vm.ToValue(p.runTrap)
	mended := func(arguments []goja.Value) []goja.Value {
		call := goja.FunctionCall{Arguments: arguments}
		_, isFunction := goja.AssertFunction(call.Argument(0))
		if handler, ok := call.Argument(1).(*goja.Object); ok && isFunction {
			return []goja.Value{arguments[0], vm.NewDynamicObject(&mendedHandler{proxies: p, handler: handler})}
		}
		return arguments
	}
	wrap(p.realm, class, "revocable", func(revocable native, call goja.FunctionCall) goja.Value {
		call.Arguments = mended(call.Arguments)
		return revocable(call)
	})
	construct, _ := goja.AssertConstructor(class)
	return p.around(class, goja.ProxyTrapConfig{Construct: func(_ *goja.Object, arguments []goja.Value, _ *goja.Object) *goja.Object {
		proxy, err := construct(class, mended(arguments)...)
		realm.Must(err)
		return proxy
	}})
}

// mendedHandler stands between goja and a plugin's handler. Only goja sees it, and only reads it.
type mendedHandler struct {
	goja.DynamicObject
	proxies *Proxies
	handler *goja.Object
	// The last trap that was a function, and how to call it.
	last goja.Value
	run  native
}

func (h *mendedHandler) Get(name string) goja.Value {
	trap := h.handler.Get(name)
	run := h.run
	if trap != h.last || trap == nil {
		if run = callable(trap); run != nil {
			h.last, h.run = trap, run
		}
	}
	if run == nil && name == "get" && (trap == nil || goja.IsUndefined(trap) || goja.IsNull(trap)) {
		run = h.proxies.reflectGet
	}
	if run == nil {
		return trap
	}
	h.proxies.found = foundTrap{name, h.handler, run}
	return h.proxies.forward
}

func (p *Proxies) runTrap(call goja.FunctionCall) goja.Value {
	trap := p.found
	p.found, call.This = foundTrap{}, trap.handler
	switch trap.name {
	case "apply":
		call.Arguments[2] = newArray(p.realm.VM, layout.DenseItems(call.Arguments[2]))
	case "construct":
		call.Arguments[1] = newArray(p.realm.VM, layout.DenseItems(call.Arguments[1]))
	case "get":
		asksForTest := call.Arguments[1] == goja.SymHasInstance
		value := trap.run(call)
		if asksForTest && value == p.gojaHasInstance {
			return p.instanceTest()
		}
		return value
	}
	return trap.run(call)
}

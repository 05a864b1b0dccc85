// Package regex puts our engine behind RegExp. goja's own gives wrong answers for
// many patterns, scans ahead on a sticky match, and copies the text for each one.
//
// A regular expression is still a goja RegExp object, so that it is recognised as
// one, but a blank one: its pattern takes the place of its source text.
package regex

import (
	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/internal/jsregexp"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/es"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

type native = func(goja.FunctionCall) goja.Value

// builtIn is one realm's RegExp.
type builtIn struct {
	realm       *realm.Realm
	vm          *goja.Runtime
	constructor *goja.Object
	prototype   *goja.Object
	execMethod  goja.Value

	// What we still use of goja's RegExp.
	gojaConstruct native
	gojaFlags     map[jsregexp.Flags]native
	blank         []goja.Value

	cache     map[patternKey]*pattern
	cacheSize int

	ascii   jsregexp.Matcher[byte]
	wide    jsregexp.Matcher[uint16]
	decoded decodedString
	last    match
}

// Install replaces RegExp and the methods of its prototype.
func Install(r *realm.Realm, proxies *es.Proxies) {
	old := r.VM.Get("RegExp").ToObject(r.VM)
	b := &builtIn{realm: r, vm: r.VM, prototype: old.Get("prototype").ToObject(r.VM), gojaConstruct: old.Export().(native)}
	b.installPrototype()

	b.constructor = proxies.StandIn(old, goja.ProxyTrapConfig{Apply: b.call, Construct: b.construct})
	b.installLastMatch(old)
	r.RegExpLiteral = b.literal
}

func define(holder *goja.Object, name string, value goja.Value) {
	realm.Must(holder.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

func (b *builtIn) function(name string, length int, body native) *goja.Object {
	function := b.vm.ToValue(body).(*goja.Object)
	realm.Must(function.DefineDataProperty("name", b.vm.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	realm.Must(function.DefineDataProperty("length", b.vm.ToValue(length), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return function
}

func (b *builtIn) getter(holder *goja.Object, name string, get native) {
	realm.Must(holder.DefineAccessorProperty(name, b.vm.ToValue(get), nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// isRegExp also admits an object that claims to be one.
func (b *builtIn) isRegExp(object *goja.Object) bool {
	if claim := object.GetSymbol(goja.SymMatch); claim != nil && !goja.IsUndefined(claim) {
		return claim.ToBoolean()
	}
	return b.patternOf(object) != nil
}

func (b *builtIn) call(_ *goja.Object, _ goja.Value, arguments []goja.Value) goja.Value {
	call := goja.FunctionCall{Arguments: arguments}
	object, ok := call.Argument(0).(*goja.Object)
	if ok && b.isRegExp(object) && goja.IsUndefined(call.Argument(1)) && object.Get("constructor") == b.constructor {
		return object
	}
	return b.newRegExp(b.patternFor(call))
}

func (b *builtIn) construct(_ *goja.Object, arguments []goja.Value, class *goja.Object) *goja.Object {
	object := b.newRegExp(b.patternFor(goja.FunctionCall{Arguments: arguments}))
	if class != nil && class != b.constructor {
		if prototype, ok := class.Get("prototype").(*goja.Object); ok {
			realm.Must(object.SetPrototype(prototype))
		}
	}
	return object
}

// patternFor takes the constructor's arguments, and throws for bad syntax.
func (b *builtIn) patternFor(call goja.FunctionCall) *pattern {
	source, flags := call.Argument(0), call.Argument(1)
	if object, ok := source.(*goja.Object); ok {
		if original := b.patternOf(object); original != nil {
			if source = original.source; goja.IsUndefined(flags) {
				return original
			}
		} else if b.isRegExp(object) {
			if source = get(object, "source"); goja.IsUndefined(flags) {
				flags = get(object, "flags")
			}
		}
	}
	text := func(value goja.Value) goja.String {
		if goja.IsUndefined(value) {
			value = b.vm.ToValue("")
		}
		return b.toString(value)
	}
	p := b.pattern(text(source), text(flags).String())
	b.program(p)
	return p
}

func (b *builtIn) newRegExp(p *pattern) *goja.Object {
	if b.blank == nil {
		b.blank = []goja.Value{b.gojaConstruct(goja.FunctionCall{})}
	}
	object := b.gojaConstruct(goja.FunctionCall{Arguments: b.blank}).(*goja.Object)
	attach(object, p)
	return object
}

// get is Object.Get with undefined for a missing property.
func get(object *goja.Object, name string) goja.Value {
	if value := object.Get(name); value != nil {
		return value
	}
	return goja.Undefined()
}

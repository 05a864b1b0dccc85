package regex

import (
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/internal/jsregexp"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// flagProperties is in the order of jsregexp.Flags.
var flagProperties = [...]string{"hasIndices", "global", "ignoreCase", "multiline", "dotAll", "unicode", "unicodeSets", "sticky"}

// installPrototype changes goja's prototype in place, so that the objects which goja makes get our methods too.
func (b *builtIn) installPrototype() {
	lookUp := b.vm.NewObject().Get("__lookupGetter__").Export().(native)
	gojaGetter := func(name string) (native, bool) {
		getter, ok := lookUp(goja.FunctionCall{This: b.prototype, Arguments: []goja.Value{b.vm.ToValue(name)}}).Export().(native)
		return getter, ok
	}
	b.gojaFlags = map[jsregexp.Flags]native{}
	for bit, name := range flagProperties {
		flag := jsregexp.Flags(1 << bit)
		if getter, ok := gojaGetter(name); ok {
			b.gojaFlags[flag] = getter
		}
		b.getter(b.prototype, name, func(call goja.FunctionCall) goja.Value {
			if call.This == b.prototype {
				return goja.Undefined()
			}
			_, p := b.receiver(call, name)
			return b.vm.ToValue(p.flags.Has(flag))
		})
	}
	b.getter(b.prototype, "flags", b.flags)
	b.getter(b.prototype, "source", b.source)

	b.execMethod = b.function("exec", 1, b.exec)
	define(b.prototype, "exec", b.execMethod)
	define(b.prototype, "compile", b.function("compile", 2, b.compile))
	define(b.prototype, "test", b.shortcut("test", 1, b.prototype.Get("test"), b.test))
	for _, method := range []struct {
		symbol *goja.Symbol
		length int
		body   direct
	}{
		{goja.SymMatch, 1, b.match}, {goja.SymMatchAll, 1, b.matchAll}, {goja.SymReplace, 2, b.replace},
		{goja.SymSearch, 1, b.search}, {goja.SymSplit, 2, b.split},
	} {
		function := b.shortcut("["+method.symbol.String()+"]", method.length, b.prototype.GetSymbol(method.symbol), method.body)
		realm.Must(b.prototype.SetSymbol(method.symbol, function))
	}
}

// direct is a method for a regular expression whose exec is ours. It returns nil to decline.
type direct func(object *goja.Object, p *pattern, s subject, second goja.Value) goja.Value

// shortcut leaves other receivers to goja's method, which then does all through exec and flags.
func (b *builtIn) shortcut(name string, length int, general goja.Value, body direct) *goja.Object {
	fallBack := general.Export().(native)
	return b.function(name, length, func(call goja.FunctionCall) goja.Value {
		if object, ok := call.This.(*goja.Object); ok {
			if p := b.patternOf(object); p != nil && object.Get("exec") == b.execMethod {
				if result := body(object, p, b.subject(call.Argument(0)), call.Argument(1)); result != nil {
					return result
				}
			}
		}
		return fallBack(call)
	})
}

func (b *builtIn) receiver(call goja.FunctionCall, member string) (*goja.Object, *pattern) {
	if object, ok := call.This.(*goja.Object); ok {
		if p := b.patternOf(object); p != nil {
			return object, p
		}
	}
	panic(b.vm.NewTypeError("RegExp.prototype.%s works only on a RegExp object", member))
}

func (b *builtIn) flags(call goja.FunctionCall) goja.Value {
	object, ok := call.This.(*goja.Object)
	if !ok {
		panic(b.vm.NewTypeError("RegExp.prototype.flags works only on an object"))
	}
	var flags jsregexp.Flags
	for bit, name := range flagProperties {
		if get(object, name).ToBoolean() {
			flags |= 1 << bit
		}
	}
	return b.vm.ToValue(flags.String())
}

func (b *builtIn) source(call goja.FunctionCall) goja.Value {
	if call.This == b.prototype {
		return b.vm.ToValue("(?:)")
	}
	_, p := b.receiver(call, "source")
	return p.escapedSource()
}

func (b *builtIn) exec(call goja.FunctionCall) goja.Value {
	object, p := b.receiver(call, "exec")
	return b.result(p, b.next(object, p, b.subject(call.Argument(0))))
}

func (b *builtIn) compile(call goja.FunctionCall) goja.Value {
	object, _ := b.receiver(call, "compile")
	attach(object, b.patternFor(call))
	realm.Must(object.Set("lastIndex", 0))
	return object
}

func (b *builtIn) test(object *goja.Object, p *pattern, s subject, _ goja.Value) goja.Value {
	return b.vm.ToValue(b.next(object, p, s) != nil)
}

func (b *builtIn) search(_ *goja.Object, p *pattern, s subject, _ goja.Value) goja.Value {
	if m := b.find(p, s, 0, p.flags.Has(jsregexp.Sticky)); m != nil {
		return b.vm.ToValue(m.start())
	}
	return b.vm.ToValue(-1)
}

func (b *builtIn) match(object *goja.Object, p *pattern, s subject, _ goja.Value) goja.Value {
	if !p.flags.Has(jsregexp.Global) {
		return b.result(p, b.next(object, p, s))
	}
	var found []any
	if b.each(object, p, s, func(m *match) { found = append(found, m.group(0)) }); found == nil {
		return goja.Null()
	}
	return b.vm.NewArray(found...)
}

// matchAll is needed only with the v flag. goja's iterator looks for a "u" to step over a surrogate pair.
func (b *builtIn) matchAll(object *goja.Object, p *pattern, s subject, _ goja.Value) goja.Value {
	if !p.flags.Has(jsregexp.UnicodeSets) {
		return nil
	}
	species, standIn := b.vm.NewObject(), b.vm.NewObject()
	realm.Must(species.SetSymbol(goja.SymSpecies, func(goja.ConstructorCall) *goja.Object { return b.newRegExp(p) }))
	put(standIn, "constructor", species)
	put(standIn, "flags", b.vm.ToValue(strings.Replace(p.flags.String(), "v", "u", 1)))
	put(standIn, "lastIndex", object.Get("lastIndex"))
	general := b.prototype.GetSymbol(goja.SymMatchAll).Export().(native)
	return general(goja.FunctionCall{This: standIn, Arguments: []goja.Value{s.value}})
}

func (b *builtIn) split(object *goja.Object, p *pattern, s subject, limit goja.Value) goja.Value {
	if object.Get("constructor") != b.constructor {
		return nil
	}
	most := int64(math.MaxUint32)
	if !goja.IsUndefined(limit) {
		most &= int64(math.Mod(limit.ToFloat(), 1<<32))
	}
	if s.length() == 0 && b.find(p, s, 0, true) != nil {
		return b.vm.NewArray()
	}
	var pieces []any
	rest := 0
	for from := 0; from < s.length() && int64(len(pieces)) < most; {
		m := b.find(p, s, from, false)
		if m == nil || m.start() == s.length() {
			break
		}
		if m.end() == rest {
			from = s.after(from, p.flags.CodePoints())
			continue
		}
		pieces = append(pieces, s.value.Substring(rest, m.start()))
		for group := 1; group < m.program.Groups; group++ {
			pieces = append(pieces, m.group(group))
		}
		rest, from = m.end(), m.end()
	}
	pieces = append(pieces, s.value.Substring(rest, s.length()))
	return b.vm.NewArray(pieces[:min(int64(len(pieces)), most)]...)
}

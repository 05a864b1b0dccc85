package regex

import (
	"unsafe"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/internal/jsregexp"
)

// maxCacheSize bounds the cache, roughly in instructions. A pattern that is in use outlives its entry.
const maxCacheSize = 1 << 16

// patternSymbol is the key of a RegExp object's handle. goja has no private
// slots for embedders, and its WeakMap is too slow for one entry per literal evaluated.
var patternSymbol = goja.NewSymbol("pattern")

// pattern is what regular expressions with the same source and flags share.
type pattern struct {
	source  goja.String
	flags   jsregexp.Flags
	program *jsregexp.Program // nil until it is needed
	// handle is a function that sets builtIn.named to this pattern.
	handle goja.Value
}

type patternKey struct {
	units string
	wide  bool
	flags jsregexp.Flags
}

func (b *builtIn) pattern(source goja.String, letters string) *pattern {
	flags, err := jsregexp.ParseFlags(letters)
	if err != nil {
		b.realm.Throw("SyntaxError", "Invalid regular expression flags: "+err.Error())
	}
	s := b.subject(source)
	key := patternKey{units: unsafe.String(unsafe.SliceData(s.ascii), len(s.ascii)), flags: flags}
	if s.wide != nil {
		key.units, key.wide = unsafe.String((*byte)(unsafe.Pointer(&s.wide[0])), 2*len(s.wide)), true
	}
	if p := b.cache[key]; p != nil {
		return p
	}
	p := &pattern{source: s.value, flags: flags}
	p.handle = b.vm.ToValue(func(goja.FunctionCall) goja.Value {
		b.named = p
		return goja.Undefined()
	})
	if b.cacheSize += s.length() + 32; b.cache == nil || b.cacheSize > maxCacheSize {
		b.cache, b.cacheSize = map[patternKey]*pattern{}, s.length()
	}
	b.cache[key] = p
	return p
}

func (b *builtIn) program(p *pattern) *jsregexp.Program {
	if p.program == nil {
		units := make([]uint16, p.source.Length())
		for i := range units {
			units[i] = p.source.CharAt(i)
		}
		var err error
		if p.program, err = jsregexp.Compile(units, p.flags); err != nil {
			b.realm.Throw("SyntaxError", "Invalid regular expression: "+err.Error())
		}
	}
	return p.program
}

func attach(object *goja.Object, p *pattern) error {
	return object.DefineDataPropertySymbol(patternSymbol, p.handle, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE)
}

// patternOf returns nil for what is not a regular expression.
func (b *builtIn) patternOf(object *goja.Object) *pattern {
	if object.ClassName() != "RegExp" {
		return nil
	}
	if handle, ok := object.GetSymbol(patternSymbol).(*goja.Object); ok {
		if name, ok := handle.Export().(native); ok {
			b.named = nil
			if name(goja.FunctionCall{This: goja.Undefined()}); b.named != nil {
				return b.named
			}
		}
	}
	// goja made this one: for a literal in eval'd code or in a part, or for "text".match("pattern").
	var flags jsregexp.Flags
	for flag, isSet := range b.gojaFlags {
		if isSet(goja.FunctionCall{This: object}).ToBoolean() {
			flags |= flag
		}
	}
	p := b.pattern(b.gojaSource(goja.FunctionCall{This: object}).(goja.String), flags.String())
	_ = attach(object, p) // a frozen object is looked up each time
	return p
}

// escapedSource is the source as it would stand between slashes.
func (p *pattern) escapedSource() goja.String {
	var text goja.StringBuilder
	if p.source.Length() == 0 {
		text.WriteUTF8String("(?:)")
	}
	escaped, inClass := false, false
	for i := range p.source.Length() {
		char, replacement := rune(p.source.CharAt(i)), ""
		switch char {
		case '\n':
			replacement = "n"
		case '\r':
			replacement = "r"
		case 0x2028:
			replacement = "u2028"
		case 0x2029:
			replacement = "u2029"
		case '/':
			if !inClass {
				replacement = "/"
			}
		case '[', ']':
			if !escaped {
				inClass = char == '['
			}
		}
		switch {
		case replacement == "":
			text.WriteRune(char)
		case escaped:
			text.WriteUTF8String(replacement)
		default:
			text.WriteUTF8String(`\` + replacement)
		}
		escaped = char == '\\' && !escaped
	}
	return text.String()
}

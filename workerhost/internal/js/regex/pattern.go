package regex

import (
	"unsafe"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/internal/jsregexp"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/layout"
)

// maxCacheSize bounds the cache, roughly in instructions. A pattern that is in use outlives its entry.
const maxCacheSize = 1 << 16

// pattern is what regular expressions with the same source and flags share.
type pattern struct {
	source  goja.String
	flags   jsregexp.Flags
	program *jsregexp.Program // nil until it is needed
	carrier carrier
}

// carrier is a string that leads to a pattern. goja has no private slots for embedders,
// a symbol would show among the object's keys, and a WeakMap is too slow for one entry per literal evaluated.
type carrier struct {
	gojaString
	pattern *pattern
}

type gojaString = goja.String // so that the field does not hide the method String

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
	p.carrier = carrier{s.value, p}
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

func attach(object *goja.Object, p *pattern) { *layout.RegExpSource(object) = &p.carrier }

// patternOf returns nil for what is not a regular expression.
func (b *builtIn) patternOf(object *goja.Object) *pattern {
	source := layout.RegExpSource(object)
	if source == nil {
		return nil
	}
	if ours, ok := (*source).(*carrier); ok {
		return ours.pattern
	}
	// goja made this one: for a literal in eval'd code or in a part, or for "text".match("pattern").
	var flags jsregexp.Flags
	for flag, isSet := range b.gojaFlags {
		if isSet(goja.FunctionCall{This: object}).ToBoolean() {
			flags |= flag
		}
	}
	p := b.pattern(*source, flags.String())
	attach(object, p)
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

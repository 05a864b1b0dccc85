package regex

import (
	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/layout"
)

// subject is a read-only view of a string's code units. Copying them for each
// match would make a tokeniser's loop quadratic.
type subject struct {
	value goja.String
	ascii []byte
	wide  []uint16 // nil for ASCII
}

// decodedString remembers the last string that had to be copied.
type decodedString struct {
	from goja.String
	to   subject
}

func (s subject) length() int { return len(s.ascii) + len(s.wide) }

func (b *builtIn) toString(value goja.Value) goja.String {
	if text, ok := value.(goja.String); ok {
		return text
	}
	// goja's ToString leaves numbers and other primitives as they are.
	switch primitive := value.ToString().(type) {
	case goja.String:
		return primitive
	case *goja.Symbol:
		panic(b.vm.NewTypeError("Cannot convert a Symbol value to a string"))
	default:
		return b.vm.ToValue(primitive.String()).(goja.String)
	}
}

func (b *builtIn) subject(value goja.Value) subject {
	text := b.toString(value)
	if ascii, wide, flat := layout.Units(text); flat {
		return subject{text, ascii, wide}
	}
	if text == b.decoded.from {
		return b.decoded.to
	}
	flat := b.subject(text.Substring(0, text.Length()))
	if flat.wide != nil {
		b.decoded = decodedString{from: text, to: flat}
	}
	return flat
}

// after returns the position that follows an empty match.
func (s subject) after(pos int, codePoints bool) int {
	if codePoints && pos+1 < len(s.wide) && s.wide[pos]&^0x3FF == 0xD800 && s.wide[pos+1]&^0x3FF == 0xDC00 {
		return pos + 2
	}
	return pos + 1
}

package regex

import (
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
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

// subject relies on how goja keeps flat strings: ASCII as a Go string, and
// the rest as UTF-16 after a byte order mark. A substring is always flat.
func (b *builtIn) subject(value goja.Value) subject {
	text := b.toString(value)
	switch inner := reflect.ValueOf(text); inner.Kind() {
	case reflect.String:
		return subject{value: text, ascii: unsafe.Slice(unsafe.StringData(inner.String()), inner.Len())}
	case reflect.Slice:
		return subject{value: text, wide: unsafe.Slice((*uint16)(inner.UnsafePointer()), inner.Len())[1:]}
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

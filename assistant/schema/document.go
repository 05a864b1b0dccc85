package schema

import (
	"bytes"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// kinds is a set of JSON types. A value has exactly one.
type kinds uint8

const (
	kindNull kinds = 1 << iota
	kindBoolean
	kindInteger
	kindFraction
	kindString
	kindArray
	kindObject

	kindNumber    = kindInteger | kindFraction
	kindContainer = kindArray | kindObject
	anyKind       = kindNull | kindBoolean | kindNumber | kindString | kindContainer
)

// The low bits of a token's head are its kind, and then these.
const (
	hasEscapes  = 1 << 7
	notASCII    = 1 << 8
	offsetShift = 9
)

// token is a value, a member's name, or a closing bracket.
type token struct {
	// head holds the offset of its first byte, above the kind and the flags.
	head uint32
	// link is the offset after a scalar, the index of a container's closing bracket,
	// or at that bracket, the number of items or members.
	link uint32
}

// document is JSON text with an index of its tokens. A value is named by its token's index, and the root is 0.
type document struct {
	data   []byte
	tokens []token
	// depth is that of the deepest container.
	depth int
}

const absent = -1

func (d *document) kind(at int) kinds { return kinds(d.tokens[at].head) & anyKind }
func (d *document) start(at int) int  { return int(d.tokens[at].head >> offsetShift) }

func (d *document) end(at int) int {
	if d.kind(at)&kindContainer != 0 {
		return d.start(d.closer(at)) + 1
	}
	return int(d.tokens[at].link)
}

func (d *document) closer(container int) int { return int(d.tokens[container].link) }
func (d *document) count(container int) int  { return int(d.tokens[d.closer(container)].link) }
func (d *document) raw(at int) []byte        { return d.data[d.start(at):d.end(at)] }
func (d *document) isTrue(at int) bool       { return at != absent && d.data[d.start(at)] == 't' }

// next is the token after a whole value.
func (d *document) next(at int) int {
	t := d.tokens[at]
	if kinds(t.head)&kindContainer != 0 {
		return int(t.link) + 1
	}
	return at + 1
}

// items yields each item's position and token.
func (d *document) items(array int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i, at, end := 0, array+1, d.closer(array); at < end && yield(i, at); i++ {
			at = d.next(at)
		}
	}
}

// members yields each member's position and the token of its name. Its value is the token after that.
func (d *document) members(object int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i, at, end := 0, object+1, d.closer(object); at < end && yield(i, at); i++ {
			at = d.next(at + 1)
		}
	}
}

// text is a string's content, which the caller must not change. A lone
// surrogate has the three bytes that UTF-8 would give it, so that two of them differ as they do in JavaScript.
func (d *document) text(at int) []byte {
	t := d.tokens[at]
	quoted := d.data[t.head>>offsetShift+1 : t.link-1]
	if t.head&hasEscapes != 0 {
		return unescape(quoted)
	}
	return quoted
}

func unescape(quoted []byte) []byte {
	text := make([]byte, 0, len(quoted))
	for {
		plain, rest, found := bytes.Cut(quoted, []byte(`\`))
		text = append(text, plain...)
		if !found {
			return text
		}
		if rest[0] != 'u' {
			text, quoted = append(text, "\"\\/\b\f\n\r\t"[strings.IndexByte(shortEscapes, rest[0])]), rest[1:]
			continue
		}
		char := hexUnit(rest[1:])
		quoted = rest[5:]
		if utf16.IsSurrogate(char) && bytes.HasPrefix(quoted, []byte(`\u`)) {
			if pair := utf16.DecodeRune(char, hexUnit(quoted[2:])); pair != utf8.RuneError {
				char, quoted = pair, quoted[6:]
			}
		}
		if utf16.IsSurrogate(char) {
			text = append(text, 0xED, byte(0x80|char>>6&0x3F), byte(0x80|char&0x3F))
		} else {
			text = utf8.AppendRune(text, char)
		}
	}
}

// hexUnit reads four hexadecimal digits. It is negative if they are not there.
func hexUnit(digits []byte) rune {
	if len(digits) < 4 {
		return -1
	}
	unit, err := strconv.ParseUint(string(digits[:4]), 16, 16)
	if err != nil {
		return -1
	}
	return rune(unit)
}

// length counts a string's code points.
func (d *document) length(at int) (length int) {
	text := d.text(at)
	if d.tokens[at].head&(hasEscapes|notASCII) == 0 {
		return len(text)
	}
	for _, b := range text {
		if utf8.RuneStart(b) {
			length++
		}
	}
	return length
}

// appendUnits adds what text returned, as UTF-16.
func appendUnits(units []uint16, text []byte) []uint16 {
	units = slices.Grow(units, len(text))
	for len(text) > 0 {
		char, width := utf8.DecodeRune(text)
		if char == utf8.RuneError && width == 1 {
			units, width = append(units, 0xD000|uint16(text[1]&0x3F)<<6|uint16(text[2]&0x3F)), 3
		} else {
			units = utf16.AppendRune(units, char)
		}
		text = text[width:]
	}
	return units
}

// step is one part of a path: a name, or an index in digits.
type step struct {
	text    string
	isIndex bool
}

// path leads to a value or a name. It works on a document whose scan stopped there, too.
func (d *document) path(to int) (path []step) {
	holds := func(at int) bool {
		return at == to || d.kind(at)&kindContainer != 0 && (d.closer(at) == 0 || d.closer(at) > to)
	}
	for at := 0; at != to; {
		child, index := at+1, 0
		if d.kind(at) == kindArray {
			for ; !holds(child); index++ {
				child = d.next(child)
			}
			path, at = append(path, step{strconv.Itoa(index), true}), child
			continue
		}
		for child != to && !holds(child+1) {
			child = d.next(child + 1)
		}
		path, at = append(path, step{text: string(d.text(child))}), min(child+1, to)
	}
	return path
}

// editor makes a changed copy of a text, from changes that come in the text's order.
type editor struct {
	source []byte
	out    []byte
	copied int
}

// replace puts text in place of source[from:to].
func (e *editor) replace(from, to int, text []byte) {
	if e.out == nil {
		e.out = make([]byte, 0, len(e.source)+len(text)+64)
	}
	e.out = append(append(e.out, e.source[e.copied:from]...), text...)
	e.copied = to
}

func (e *editor) changed() bool { return e.out != nil }
func (e *editor) size() int     { return len(e.out) + len(e.source) - e.copied }

func (e *editor) result() []byte {
	if !e.changed() {
		return e.source
	}
	return append(e.out, e.source[e.copied:]...)
}

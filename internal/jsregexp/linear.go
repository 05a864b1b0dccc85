package jsregexp

import (
	"fmt"
	"io"
	"regexp"
	"strings"
)

// The largest pattern that is matched in linear time, in instructions and as Go's syntax.
const (
	maxLinearSize   = 10_000
	maxLinearSource = 1 << 20
)

// Linear tells whether a text holds a match, in time that grows with the text
// alone. Go's regexp differs from ECMAScript in which match it finds, but not in whether there is one.
type Linear struct {
	compiled   *regexp.Regexp
	size       int
	codePoints bool
}

// CompileLinear takes a pattern that Compile accepts. It returns nil for one that
// only backtracking can match, as with a lookaround, a backreference or a huge count.
func CompileLinear(source []uint16, flags Flags) *Linear {
	var translated strings.Builder
	size := translate(&translated, newParser(source, flags).pattern())
	if size > maxLinearSize {
		return nil
	}
	compiled, err := regexp.Compile(translated.String())
	if err != nil {
		return nil
	}
	return &Linear{compiled: compiled, size: size, codePoints: flags.CodePoints()}
}

// translate writes a node in Go's syntax, and returns its size, which is past the limit if Go has no such thing.
func translate(out *strings.Builder, tree node) (size int) {
	const impossible = maxLinearSize + 1
	if out.Len() > maxLinearSource {
		return impossible
	}
	out.WriteString("(?:")
	defer out.WriteString(")")
	switch n := tree.(type) {
	case charset:
		out.WriteString("[")
		if len(n) == 0 {
			out.WriteString(`^\x00-\x{10FFFF}`)
		}
		for _, members := range n {
			fmt.Fprintf(out, `\x{%X}-\x{%X}`, members.lo, members.hi)
		}
		out.WriteString("]")
	case sequence:
		for _, term := range n {
			size += translate(out, term)
		}
	case choice:
		for i, alternative := range n {
			if i > 0 {
				out.WriteString("|")
			}
			size += translate(out, alternative)
		}
	case capture:
		size = translate(out, n.body)
	case repeat:
		size = translate(out, n.body)
		if n.max == unbounded {
			fmt.Fprintf(out, "{%d,}", n.min)
			size *= min(n.min, impossible) + 1
		} else {
			fmt.Fprintf(out, "{%d,%d}", n.min, n.max)
			size *= min(n.max, impossible-1) + 1
		}
	case assertion:
		text, known := map[opcode]string{opTextStart: `\A`, opTextEnd: `\z`, opBoundary: `\b`}[opcode(n)]
		if !known {
			return impossible
		}
		out.WriteString(text)
	default:
		return impossible
	}
	return min(size+1, impossible)
}

// MatchLinear reports whether text holds a match. It fails with ErrStopped.
func MatchLinear[U Unit](l *Linear, text []U, meter Meter) (bool, error) {
	reader := &charReader[U]{linear: l, text: text, meter: meter}
	found := l.compiled.MatchReader(reader)
	if reader.stopped {
		return false, ErrStopped
	}
	return found, nil
}

// charReader can hand over lone surrogates, which a string cannot.
type charReader[U Unit] struct {
	linear  *Linear
	text    []U
	meter   Meter
	stopped bool
}

func (r *charReader[U]) ReadRune() (char rune, width int, err error) {
	if len(r.text) == 0 {
		return 0, 0, io.EOF
	}
	if r.stopped = r.stopped || !r.meter(r.linear.size, 0); r.stopped {
		return 0, 0, io.EOF
	}
	char, width = charAt(r.text, 0, r.linear.codePoints)
	r.text = r.text[width:]
	return char, width, nil
}

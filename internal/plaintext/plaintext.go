// Package plaintext keeps someone else's text from acting on a terminal or forging a log line.
package plaintext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Line escapes control characters, line breaks and direction overrides. The
// escapes are JSON's, so compact JSON keeps its meaning.
func Line(s string) string { return escape(s, "", false) }

// Block is Line that leaves line feeds and tabs alone.
func Block(s string) string { return escape(s, "\n\t", false) }

// Reveal is Block that also spells out invisible characters, for text that a person approves.
func Reveal(s string) string { return escape(s, "\n\t", true) }

func escape(s, allowed string, reveal bool) string {
	unsafe := func(r rune) bool {
		active := unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r)
		hidden := reveal && unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
		return (active || hidden) && !strings.ContainsRune(allowed, r)
	}
	s = strings.ToValidUTF8(s, "\uFFFD")
	if !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		switch {
		case !unsafe(r):
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		}
	}
	return out.String()
}

// Cut shortens s to at most limit UTF-16 units, which is how JavaScript counts
// characters, and marks the cut with an ellipsis.
func Cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	units, fits := 0, 0
	for i, r := range s {
		if units < limit {
			fits = i
		}
		if units++; utf8.RuneLen(r) == 4 {
			units++
		}
		if units > limit {
			return s[:fits] + "…"
		}
	}
	return s
}

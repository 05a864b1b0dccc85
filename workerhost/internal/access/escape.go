package access

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// longestEscape is the most bytes that an escape takes for each byte that it stands for.
const longestEscape = 12

// escape is one reading of the bytes at some place.
type escape struct {
	size int
	// value is a byte of UTF-8 if isByte is set, and else a character.
	value  rune
	isByte bool
}

// covers returns how many bytes at the start of text the escape stands for, or 0.
func (e escape) covers(text string) int {
	if e.isByte && rune(text[0]) == e.value {
		return 1
	}
	if r, size := utf8.DecodeRuneInString(text); !e.isByte && r == e.value {
		return size
	}
	return 0
}

func (e escape) firstByte() byte {
	if e.isByte {
		return byte(e.value)
	}
	return string(e.value)[0]
}

func opensEscape(c byte) bool { return c == '%' || c == '\\' || c == '&' || c == '+' }

// escapesAt lists the readings of data's start, for text that was escaped once or twice. The unused ones have no size.
func escapesAt(data []byte) (found [3]escape) {
	switch data[0] {
	case '+':
		found[0] = escape{size: 1, value: ' '}
	case '%':
		if value, ok := hexAt(data[1:], 2); ok {
			found[0] = escape{size: 3, value: value, isByte: true}
			if again, ok := hexAt(data[3:], 2); ok && value == '%' {
				found[1] = escape{size: 5, value: again, isByte: true}
			} else if value == '+' {
				found[1] = escape{size: 3, value: ' '}
			}
		}
	case '&':
		found[0] = entityAt(data)
	case '\\':
		for slashes := 1; slashes <= len(found) && slashes < len(data) && data[slashes-1] == '\\'; slashes++ {
			found[slashes-1] = backslashedAt(data, slashes)
		}
	}
	return found
}

func backslashedAt(data []byte, slashes int) escape {
	c, rest := data[slashes], data[slashes+1:]
	if unit, ok := hexAt(rest, 4); ok && c == 'u' {
		if next := 4 + slashes + 1; utf16.IsSurrogate(unit) && next < len(rest) {
			low, _ := hexAt(rest[next:], 4)
			return escape{size: min(len(data), 2*next), value: utf16.DecodeRune(unit, low)}
		}
		return escape{size: slashes + 5, value: unit}
	}
	if value, ok := hexAt(rest, 2); ok && c == 'x' {
		return escape{size: slashes + 3, value: value, isByte: true}
	}
	if i := strings.IndexByte("nrtbf", c); i >= 0 {
		c = "\n\r\t\b\f"[i]
	} else if unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)) {
		return escape{}
	}
	return escape{size: slashes + 1, value: rune(c), isByte: true}
}

func entityAt(data []byte) escape {
	end := bytes.IndexByte(data[:min(len(data), longestEscape)], ';')
	if end < 0 {
		return escape{}
	}
	name := string(data[1:end])
	if i := slices.Index([]string{"amp", "lt", "gt", "quot", "apos"}, name); i >= 0 {
		return escape{size: end + 1, value: rune(`&<>"'`[i])}
	}
	number, isNumber := strings.CutPrefix(strings.ToLower(name), "#")
	base := 10
	if digits, isHex := strings.CutPrefix(number, "x"); isHex {
		number, base = digits, 16
	}
	if value, err := strconv.ParseUint(number, base, 21); isNumber && err == nil {
		return escape{size: end + 1, value: rune(value)}
	}
	return escape{}
}

const (
	longestLineBreak = len(`\r\n`)
	// shortestWrap is below the widths at which base64 is broken: 60, 64 and 76.
	shortestWrap = 56
)

// lineBreakAt returns the size of the line break at the start of data, as it is or escaped for JSON.
func lineBreakAt(data []byte) int {
	if len(data) > 0 && (data[0] == '\\' || data[0] < ' ') {
		for _, text := range []string{"\r\n", "\n", `\r\n`, `\n`} {
			if bytes.HasPrefix(data, []byte(text)) {
				return len(text)
			}
		}
	}
	return 0
}

// endsInWrappedLine reports whether data, which a line feed follows, may be base64 that goes on in the next line.
func endsInWrappedLine(data []byte) bool {
	data = bytes.TrimSuffix(data, []byte("\r"))
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_"
	return len(data) >= shortestWrap && len(bytes.TrimRight(data[len(data)-shortestWrap:], alphabet)) == 0
}

// hexAt reads a number of that many digits at the start of data.
func hexAt(data []byte, digits int) (value rune, ok bool) {
	if len(data) < digits {
		return 0, false
	}
	for _, c := range data[:digits] {
		digit := strings.IndexByte("0123456789abcdefABCDEF", c)
		if digit < 0 {
			return 0, false
		}
		if digit > 15 {
			digit -= 6
		}
		value = value<<4 | rune(digit)
	}
	return value, true
}

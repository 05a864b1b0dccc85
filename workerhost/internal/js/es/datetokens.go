package es

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The kinds of dateToken. Any other character is a kind of its own.
const (
	endOfDate rune = -iota - 1
	number
	word
	space
)

type dateToken struct {
	kind rune
	text string // a word is in lower case
}

// value returns a number's value, from its first nine digits that count.
func (t dateToken) value() int {
	digits := strings.TrimLeft(t.text, "0")
	n, _ := strconv.Atoi(digits[:min(len(digits), 9)])
	return n
}

// milliseconds reads a number as the digits after a decimal point.
func (t dateToken) milliseconds() int {
	n, _ := strconv.Atoi((t.text[:min(len(t.text), 3)] + "000")[:3])
	return n
}

func (t dateToken) isWord(text string) bool { return t.kind == word && t.text == text }
func (t dateToken) isSign() bool            { return t.kind == '+' || t.kind == '-' }

// dateTokens splits text, with one token of lookahead.
type dateTokens struct {
	next dateToken
	rest string
}

func (s *dateTokens) take() dateToken {
	taken := s.next
	s.next = s.scan()
	return taken
}

func (s *dateTokens) skip(kind rune) bool {
	if s.next.kind != kind {
		return false
	}
	s.take()
	return true
}

// fixed takes a number, if it has that many digits and is within the range.
func (s *dateTokens) fixed(digits, least, most int) (int, bool) {
	n := s.next.value()
	return n, len(s.next.text) == digits && least <= n && n <= most && s.skip(number)
}

func (s *dateTokens) scan() dateToken {
	run := func(belongs func(rune) bool) string {
		text := s.rest
		s.rest = strings.TrimLeftFunc(text, belongs)
		return text[:len(text)-len(s.rest)]
	}
	c, size := utf8.DecodeRuneInString(s.rest)
	switch {
	case size == 0:
		return dateToken{kind: endOfDate}
	case isDigit(c):
		return dateToken{number, run(isDigit)}
	case isSpace(c):
		return dateToken{space, run(isSpace)}
	case isLetter(c):
		return dateToken{word, strings.ToLower(run(isLetter))}
	case c == '(': // a comment, which may nest
		depth := 0
		run(func(c rune) bool {
			switch c {
			case '(':
				depth++
			case ')':
				depth--
			}
			return depth > 0
		})
		s.rest = strings.TrimPrefix(s.rest, ")")
	default:
		s.rest = s.rest[size:]
	}
	return dateToken{kind: c}
}

func isSpace(c rune) bool  { return unicode.IsSpace(c) || c == '\ufeff' }
func isLetter(c rune) bool { return c >= 'A' && !isSpace(c) }

package compile

import (
	"bytes"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// minLiteral is the size from which a literal is worth taking out of the code.
const minLiteral = 32 << 10

// literal is a string, or an array or object of plain data, at source[start:end].
type literal struct {
	start, end int
	json       []byte
}

// findLiterals returns the large literals of a source that JSON can express, in order.
// It does not parse the code around them, so one may be part of a string or a comment.
func findLiterals(source []byte, isJSON bool) []literal {
	if len(source) < minLiteral || isJSON && !jsontext.Value(source).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		return nil
	}
	r := literalReader{source: source, isJSON: isJSON}
	for {
		next := bytes.IndexAny(source[r.at:], "[{\"'`")
		if next < 0 {
			return r.found
		}
		r.at += next
		known := len(r.found)
		if c := source[r.at]; c == '[' || c == '{' || startsExpression(source[:r.at]) {
			r.value(0)
		} else {
			r.at++
		}
		if r.json = r.json[:0]; len(r.found) > known {
			r.json = nil
		}
	}
}

// literalReader translates to JSON. Its methods report false at anything that it is not sure of.
type literalReader struct {
	source []byte
	isJSON bool
	at     int
	json   []byte
	found  []literal
}

// peek skips white space, and returns 0 at the end.
func (r *literalReader) peek() byte {
	for ; r.at < len(r.source); r.at++ {
		if c := r.source[r.at]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

// pass copies the next byte, if it is the one given.
func (r *literalReader) pass(c byte) bool {
	if r.peek() != c {
		return false
	}
	r.at++
	r.json = append(r.json, c)
	return true
}

// value notes a value that is large, in place of those inside it.
func (r *literalReader) value(depth int) (ok bool) {
	first := r.peek()
	start, jsonStart, known := r.at, len(r.json), len(r.found)
	switch first {
	case '[':
		ok = r.container('[', ']', depth)
	case '{':
		ok = r.container('{', '}', depth)
	case '"', '\'', '`':
		// On its own, a long text around double quotes is most often code, between two patterns that have an apostrophe.
		ok = r.string() && (depth > 0 || first == '"' || !bytes.ContainsRune(r.source[start:r.at], '"'))
	default:
		return r.scalar()
	}
	// The members of a JSON file are its named exports, so esbuild must see them.
	if ok && r.at-start >= minLiteral && (!r.isJSON || depth > 0 || first != '{') {
		if r.found = r.found[:known]; r.isJSON || startsExpression(r.source[:start]) {
			r.found = append(r.found, literal{start, r.at, r.json[jsonStart:]})
		}
	}
	return ok
}

func (r *literalReader) scalar() bool {
	switch word := r.word(); string(word) {
	case "!0":
		r.json = append(r.json, "true"...)
	case "!1":
		r.json = append(r.json, "false"...)
	default:
		start := len(r.json)
		if sign, fraction, found := bytes.Cut(word, []byte(".")); found && (len(sign) == 0 || string(sign) == "-") {
			r.json, word = append(append(r.json, sign...), "0."...), fraction
		}
		r.json = append(r.json, word...)
		return jsontext.Value(r.json[start:]).IsValid()
	}
	return true
}

func (r *literalReader) container(opening, closing byte, depth int) bool {
	if r.pass(opening); depth == pluginsdk.MaxValueDepth {
		return false
	}
	for !r.pass(closing) {
		if opening == '{' && (!r.key() || !r.pass(':')) || !r.value(depth+1) {
			return false
		}
		if comma := r.pass(','); r.peek() == closing && comma {
			r.json = r.json[:len(r.json)-1]
		} else if comma == (r.peek() == closing) {
			return false
		}
	}
	return true
}

// startsExpression tells a literal from an index or a block, by what stands before it.
func startsExpression(before []byte) bool {
	sameLine, before := bytes.TrimRight(before, " "), bytes.TrimRight(before, " \t\r\n")
	return len(before) > 0 && bytes.ContainsAny(before[len(before)-1:], "=:,([") ||
		bytes.HasSuffix(sameLine, []byte("export default")) || bytes.HasSuffix(sameLine, []byte(" return"))
}

func (r *literalReader) key() bool {
	start := len(r.json)
	if c := r.peek(); c == '"' || c == '\'' {
		if !r.string() {
			return false
		}
	} else if word := r.word(); isPlainKey(word) {
		r.json = append(append(append(r.json, '"'), word...), '"')
	} else {
		return false
	}
	var room [32]byte
	name, err := jsontext.AppendUnquote(room[:0], r.json[start:])
	return err == nil && string(name) != "__proto__"
}

// isPlainKey accepts a name, or a whole number that is its own key.
func isPlainKey(word []byte) bool {
	const exactDigits = 15
	if len(word) > 0 && '0' <= word[0] && word[0] <= '9' {
		return len(bytes.TrimLeft(word, "0123456789")) == 0 && len(word) <= exactDigits && (word[0] != '0' || len(word) == 1)
	}
	return len(word) > 0 && !bytes.ContainsFunc(word, func(c rune) bool {
		return !unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mn, unicode.Mc) && c != '_' && c != '$'
	})
}

// word reads up to the next punctuation.
func (r *literalReader) word() []byte {
	rest := r.source[r.at:]
	if end := bytes.IndexAny(rest, ",:[]{}(); \t\r\n\"'`"); end >= 0 {
		rest = rest[:end]
	}
	r.at += len(rest)
	return rest
}

func (r *literalReader) string() bool {
	quote, start := r.source[r.at], len(r.json)
	r.json = append(r.json, '"')
	for r.at++; r.at+1 < len(r.source); r.at++ {
		switch c, next := r.source[r.at], r.source[r.at+1]; {
		case c == quote:
			r.at++
			r.json = append(r.json, '"')
			return jsontext.Value(r.json[start:]).IsValid(jsontext.AllowInvalidUTF8(true))
		case c == '\\' && next == 'x':
			r.at++
			r.json = append(r.json, `\u00`...)
		case c == '\\' && (next == '\'' || next == '`' || next == '$'):
			r.at++
			r.json = append(r.json, next)
		case c == '\\':
			r.at++
			r.json = append(r.json, c, next)
		case c == '"':
			r.json = append(r.json, `\"`...)
		case c == '\t':
			r.json = append(r.json, `\t`...)
		case c == '\n' && quote == '`':
			r.json = append(r.json, `\n`...)
		case c < ' ', c == '$' && next == '{' && quote == '`':
			return false
		default:
			r.json = append(r.json, c)
		}
	}
	return false
}

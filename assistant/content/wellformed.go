package content

import (
	"bytes"
	"strconv"
	"unicode"
	"unicode/utf16"
)

const escapeLength = len(`\ud83d`)

// WellFormed replaces each lone surrogate in valid JSON with U+FFFD, since many
// parsers refuse half an emoji. It returns value itself if there is none.
func WellFormed(value []byte) []byte {
	if !bytes.Contains(value, []byte(`\u`)) {
		return value
	}
	var mended []byte
	for i := 0; i < len(value); i++ {
		if value[i] != '\\' {
			continue
		}
		switch unit := escapedUnit(value[i:]); {
		case !utf16.IsSurrogate(unit):
			i++ // past what may be a second backslash
		case utf16.DecodeRune(unit, escapedUnit(value[i+escapeLength:])) != unicode.ReplacementChar:
			i += 2*escapeLength - 1
		default:
			if mended == nil {
				mended = bytes.Clone(value)
			}
			copy(mended[i:], `\ufffd`)
		}
	}
	if mended == nil {
		return value
	}
	return mended
}

// escapedUnit reads the \u escape that text starts with, or returns 0.
func escapedUnit(text []byte) rune {
	if len(text) < escapeLength || text[0] != '\\' || text[1] != 'u' {
		return 0
	}
	unit, _ := strconv.ParseUint(string(text[2:escapeLength]), 16, 16)
	return rune(unit)
}

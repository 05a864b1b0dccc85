package jsregexp

import (
	"errors"
	"strings"
)

// Flags is a set of the letters that follow a pattern.
type Flags uint8

// The flags, in the order of their letters.
const (
	HasIndices Flags = 1 << iota
	Global
	IgnoreCase
	Multiline
	DotAll
	Unicode
	UnicodeSets
	Sticky
)

const flagLetters = "dgimsuvy"

// ParseFlags reads letters such as "gi".
func ParseFlags(letters string) (Flags, error) {
	var flags Flags
	for _, letter := range letters {
		bit := strings.IndexRune(flagLetters, letter)
		if bit < 0 || flags.Has(1<<bit) {
			return 0, errors.New("each flag must be one of " + flagLetters + ", and appear once")
		}
		flags |= 1 << bit
	}
	if flags.Has(Unicode) && flags.Has(UnicodeSets) {
		return 0, errors.New("the flags u and v exclude each other")
	}
	return flags, nil
}

// Has reports whether any of the given flags is set.
func (f Flags) Has(some Flags) bool { return f&some != 0 }

// CodePoints reports whether a surrogate pair is one character.
func (f Flags) CodePoints() bool { return f.Has(Unicode | UnicodeSets) }

func (f Flags) String() string {
	var letters []byte
	for bit := range len(flagLetters) {
		if f.Has(1 << bit) {
			letters = append(letters, flagLetters[bit])
		}
	}
	return string(letters)
}

package jsregexp

import (
	"cmp"
	"slices"
	"sync"
	"unicode"
)

// span is the characters from lo to hi, both included.
type span struct{ lo, hi rune }

// charset is sorted spans that do not touch. Its operations leave it unchanged.
type charset []span

var (
	everything  = charset{{0, unicode.MaxRune}}
	digits      = charset{{'0', '9'}}
	wordChars   = charset{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
	lineBreaks  = charset{{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}
	whiteSpaces = charset{
		{'\t', '\r'}, {' ', ' '}, {0xA0, 0xA0}, {0x1680, 0x1680}, {0x2000, 0x200A}, {0x2028, 0x2029},
		{0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF},
	}
)

// merged sorts and joins spans, in place.
func merged(spans []span) charset {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	set := spans[:0]
	for _, next := range spans {
		if last := len(set) - 1; last >= 0 && next.lo <= set[last].hi+1 {
			set[last].hi = max(set[last].hi, next.hi)
		} else {
			set = append(set, next)
		}
	}
	return set
}

func (s charset) union(other charset) charset { return merged(slices.Concat(s, other)) }

func (s charset) without(other charset) charset { return s.inverse().union(other).inverse() }

func (s charset) inverse() charset {
	gaps, next := make(charset, 0, len(s)+1), rune(0)
	for _, taken := range s {
		if taken.lo > next {
			gaps = append(gaps, span{next, taken.lo - 1})
		}
		next = taken.hi + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, span{next, unicode.MaxRune})
	}
	return gaps
}

func (s charset) has(char rune) bool {
	lo, hi := 0, len(s)
	for lo < hi {
		if middle := (lo + hi) / 2; s[middle].hi < char {
			lo = middle + 1
		} else {
			hi = middle
		}
	}
	return lo < len(s) && s[lo].lo <= char
}

// anyCase adds every character that equals a member when case is ignored.
func (s charset) anyCase(codePoints bool) charset {
	spans := slices.Clone(s)
	addVariants := func(char rune) {
		for other := unicode.SimpleFold(char); other != char; other = unicode.SimpleFold(other) {
			if !s.has(other) && (codePoints || upperUnit(other) == upperUnit(char)) {
				spans = append(spans, span{other, other})
			}
		}
	}
	for _, members := range s {
		if members.hi-members.lo < 128 {
			for char := members.lo; char <= members.hi; char++ {
				addVariants(char)
			}
			continue
		}
		cased := casedChars()
		for i, _ := slices.BinarySearch(cased, members.lo); i < len(cased) && cased[i] <= members.hi; i++ {
			addVariants(cased[i])
		}
	}
	return merged(spans)
}

var casedChars = sync.OnceValue(func() (chars []rune) {
	for _, cases := range unicode.CaseRanges {
		for char := rune(cases.Lo); char <= rune(cases.Hi); char++ {
			chars = append(chars, unicode.SimpleFold(char))
		}
	}
	chars = append(chars, 'ẞ') // the one letter that only folds from a letter with no case mapping
	slices.Sort(chars)
	return slices.Compact(chars)
})

// upperUnit is how patterns without the u or v flag ignore case.
func upperUnit(char rune) rune {
	upper := unicode.ToUpper(char)
	becomesTwoLetters := 0x1F80 <= char && char <= 0x1FAF || char == 0x1FB3 || char == 0x1FC3 || char == 0x1FF3
	if becomesTwoLetters || char >= 128 && upper < 128 {
		return char
	}
	return upper
}

// canonical gives one character for all that are equal when case is ignored.
func canonical(char rune, codePoints bool) rune {
	if !codePoints {
		return upperUnit(char)
	}
	least := char
	for other := unicode.SimpleFold(char); other != char; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	return least
}

// sketch is a quick summary of a charset: exact for ASCII, and one bit for all the rest.
type sketch struct {
	ascii [2]uint64
	other bool
}

func (s charset) sketch() (k sketch) {
	for _, members := range s {
		for char := members.lo; char <= min(members.hi, 127); char++ {
			k.ascii[char>>6] |= 1 << (char & 63)
		}
		if members.hi > 127 {
			k.other = true
			break
		}
	}
	return k
}

func (k *sketch) mayHave(char rune) bool {
	if char > 127 {
		return k.other
	}
	return k.ascii[char>>6&1]>>(char&63)&1 != 0
}

func (k *sketch) add(more sketch) {
	k.ascii[0] |= more.ascii[0]
	k.ascii[1] |= more.ascii[1]
	k.other = k.other || more.other
}

func (k *sketch) overlaps(with sketch) bool {
	return k.ascii[0]&with.ascii[0] != 0 || k.ascii[1]&with.ascii[1] != 0 || k.other && with.other
}

package jsregexp

import (
	"strings"
	"unicode"
	"unicode/utf16"
)

// atomEscape parses what follows a backslash outside a class.
func (p *parser) atomEscape() node {
	start := p.at
	reference := &backreference{ignoreCase: p.flags.Has(IgnoreCase)}
	if group, ok := p.decimal(); ok && p.source[start] != '0' && group <= p.totalGroups {
		reference.groups = []int{group}
	} else if p.at = start; (p.hasNames || p.flags.CodePoints()) && p.eat("k<") {
		reference.name = p.groupName()
	} else if escaped, ok := p.classEscape(); ok {
		escaped.chars = p.folded(escaped.chars)
		return p.classNode(escaped)
	} else {
		return p.literal(p.characterEscape(false))
	}
	p.references = append(p.references, reference)
	return reference
}

// classEscape parses \d, \s, \w, \p{…} and their opposites, after the backslash.
func (p *parser) classEscape() (escaped class, ok bool) {
	letter := p.peek()
	switch letter {
	case 'd', 'D':
		escaped.chars = digits
	case 's', 'S':
		escaped.chars = whiteSpaces
	case 'w', 'W':
		escaped.chars = p.folded(wordChars)
	case 'p', 'P':
		if !p.flags.CodePoints() {
			return class{}, false
		}
		p.at++
		escaped = p.propertyName()
	default:
		return class{}, false
	}
	p.at++
	if p.flags.Has(UnicodeSets) {
		escaped = p.foldedClass(escaped)
	}
	if unicode.IsUpper(letter) {
		return escaped.inverse(), true
	}
	return escaped, true
}

// propertyName stops at the closing brace.
func (p *parser) propertyName() class {
	const invalid = "invalid property expression"
	require(p.eat("{"), invalid)
	start := p.at
	for wordChars.has(p.peek()) || p.peek() == '=' {
		p.at++
	}
	require(p.peek() == '}', invalid)
	name := string(p.source[start:p.at])
	members, known := property(name)
	require(known && (!members.mayHaveTexts || p.flags.Has(UnicodeSets)), invalid+syntaxError(` \p{`+name+"}"))
	return members
}

// characterEscape parses an escape that stands for one character, after the backslash.
func (p *parser) characterEscape(inClass bool) rune {
	const invalid = "invalid escaped character for Unicode pattern"
	char := p.next()
	require(char != endOfText, `\ at end of pattern`)
	if control := strings.IndexRune("tnvfr", char); control >= 0 {
		return '\t' + rune(control)
	}
	start := p.at
	switch {
	case char == 'b' && inClass:
		return '\b'
	case char == '-' && inClass, strings.ContainsRune(`^$\.*+?()[]{}|/`, char):
		return char
	case char == 'c':
		if letter := p.peek() | 0x20; 'a' <= letter && letter <= 'z' {
			return p.next() % 32
		}
		p.legacy(invalid)
		if inClass && wordChars.has(p.peek()) {
			return p.next() % 32
		}
		p.at--
		return '\\'
	case char == '0' && !digits.has(p.peek()):
		return 0
	case '0' <= char && char <= '7':
		p.legacy("invalid backreference or octal escape for Unicode pattern")
		value := char - '0'
		for p.at < start+2 && value < 0o40 && '0' <= p.peek() && p.peek() <= '7' {
			value = value*8 + p.next() - '0'
		}
		return value
	case char == 'x':
		if value, ok := p.hex(2); ok {
			return value
		}
	case char == 'u':
		if value, ok := p.unicodeEscape(p.flags.CodePoints()); ok {
			return value
		}
	case char == 'k':
		require(!p.hasNames, `invalid \k<> named backreference`)
	}
	p.legacy(invalid)
	p.at = start
	return char
}

// unicodeEscape parses what follows \u.
func (p *parser) unicodeEscape(codePoints bool) (rune, bool) {
	if codePoints && p.eat("{") {
		value, ok := p.hex(1)
		for ok && !p.eat("}") {
			var digit rune
			digit, ok = p.hex(1)
			value = value*16 + digit
			ok = ok && value <= unicode.MaxRune
		}
		if !ok {
			return endOfText, false
		}
		return value, true
	}
	value, ok := p.hex(4)
	if afterLead := p.at; codePoints && isLead(value) && p.eat(`\u`) {
		if trail, _ := p.hex(4); isTrail(trail) {
			return utf16.DecodeRune(value, trail), true
		}
		p.at = afterLead
	}
	return value, ok
}

func (p *parser) hex(count int) (value rune, ok bool) {
	for range count {
		digit := strings.IndexRune("0123456789abcdefABCDEF", p.next())
		if digit < 0 {
			return endOfText, false
		} else if digit > 15 {
			digit -= 6
		}
		value = value*16 + rune(digit)
	}
	return value, true
}

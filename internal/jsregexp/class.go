package jsregexp

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
)

const unterminatedClass = "missing terminating ] for character class"

// class is what stands in brackets. With the v flag it may hold strings too.
type class struct {
	chars charset
	// texts are the members that are not one character long, by textKey.
	texts map[string][]rune
	// mayHaveTexts goes by the syntax alone, as the rule for negation does.
	mayHaveTexts bool
}

// textKey keeps lone surrogates apart, which string(text) would not.
func textKey(text []rune) string {
	var key strings.Builder
	for _, char := range text {
		if utf16.IsSurrogate(char) {
			key.Write([]byte{0xFF, byte(char >> 8), byte(char)})
		} else {
			key.WriteRune(char)
		}
	}
	return key.String()
}

func (c *class) addText(text []rune) {
	if c.texts == nil {
		c.texts = map[string][]rune{}
	}
	c.texts[textKey(text)], c.mayHaveTexts = text, true
}

func (c *class) inverse() class {
	require(!c.mayHaveTexts, "negated class set may contain strings")
	return class{chars: c.chars.inverse()}
}

func (c *class) without(other class) class {
	rest := class{chars: c.chars.without(other.chars), texts: maps.Clone(c.texts), mayHaveTexts: c.mayHaveTexts}
	for key := range other.texts {
		delete(rest.texts, key)
	}
	return rest
}

func (p *parser) foldedClass(c class) class {
	if !p.flags.Has(IgnoreCase) {
		return c
	}
	folded := class{chars: p.folded(c.chars), mayHaveTexts: c.mayHaveTexts}
	for _, text := range c.texts {
		text = slices.Clone(text)
		for i, char := range text {
			text[i] = canonical(char, true)
		}
		folded.addText(text)
	}
	return folded
}

// classNode tries a class's strings, longest first, then its characters, and last the empty string.
func (p *parser) classNode(c class) node {
	if len(c.texts) == 0 {
		return c.chars
	}
	var long texts
	for _, text := range c.texts {
		if len(text) > 0 {
			sets := make([]charset, len(text))
			for i, char := range text {
				sets[i] = p.literal(char)
			}
			long = append(long, sets)
		}
	}
	slices.SortFunc(long, func(a, b []charset) int { return cmp.Compare(len(b), len(a)) })
	if _, hasEmpty := c.texts[""]; hasEmpty {
		return choice{long, c.chars, sequence{}}
	}
	return choice{long, c.chars}
}

// class parses what follows "[".
func (p *parser) class() node {
	if p.flags.Has(UnicodeSets) {
		return p.classNode(p.classSet(0))
	}
	negate := p.eat("^")
	var spans []span
	for !p.eat("]") {
		from, fromIsChar := p.classAtom()
		if p.peek() != '-' || p.ahead(1) == ']' {
			spans = append(spans, from...)
			continue
		}
		p.at++
		if to, toIsChar := p.classAtom(); fromIsChar && toIsChar {
			spans = append(spans, between(from[0].lo, to[0].lo))
		} else {
			p.legacy("invalid range in character class for Unicode pattern")
			spans = append(append(append(spans, from...), to...), span{'-', '-'})
		}
	}
	if negate {
		return p.folded(merged(spans)).inverse()
	}
	return p.folded(merged(spans))
}

func between(from, to rune) span {
	require(from <= to, "range out of order in character class")
	return span{from, to}
}

func (p *parser) classAtom() (members charset, isChar bool) {
	char := p.next()
	require(char != endOfText, unterminatedClass)
	if char == '\\' {
		if escaped, ok := p.classEscape(); ok {
			return escaped.chars, false
		}
		char = p.characterEscape(true)
	}
	return charset{{char, char}}, true
}

// classSet parses what follows "[" with the v flag.
func (p *parser) classSet(depth int) class {
	require(depth < maxNesting, "too many nested classes")
	negate := p.eat("^")
	var result class
	if !p.eat("]") {
		first, isRange := p.setOperand(depth)
		if !isRange && (p.sees("&&") || p.sees("--")) {
			result = p.setOperations(first, depth)
		} else {
			result = p.setUnion(first, depth)
		}
	}
	if negate {
		return result.inverse()
	}
	return result
}

func (p *parser) setUnion(operand class, depth int) (result class) {
	var spans []span
	for ; ; operand, _ = p.setOperand(depth) {
		spans = append(spans, operand.chars...)
		result.mayHaveTexts = result.mayHaveTexts || operand.mayHaveTexts
		for _, text := range operand.texts {
			result.addText(text)
		}
		if p.eat("]") {
			result.chars = merged(spans)
			return result
		}
	}
}

func (p *parser) setOperations(result class, depth int) class {
	const invalid = "invalid operation in class set"
	operator := string(p.source[p.at : p.at+2])
	for !p.eat("]") {
		require(p.eat(operator) && (operator == "--" || p.peek() != '&'), invalid)
		operand, isRange := p.setOperand(depth)
		require(!isRange, invalid)
		if rest := result.without(operand); operator == "--" {
			result = rest
		} else {
			result = result.without(rest)
			result.mayHaveTexts = result.mayHaveTexts && operand.mayHaveTexts
		}
	}
	return result
}

func (p *parser) setOperand(depth int) (operand class, isRange bool) {
	switch {
	case p.eat("["):
		return p.classSet(depth + 1), false
	case p.eat(`\q{`):
		return p.foldedClass(p.setTexts()), false
	case p.eat(`\`):
		if escaped, ok := p.classEscape(); ok {
			return escaped, false
		}
		p.at--
	}
	from := p.setChar()
	if p.sees("--") || !p.eat("-") {
		return class{chars: p.literal(from)}, false
	}
	return class{chars: p.folded(charset{between(from, p.setChar())})}, true
}

// setTexts parses what follows "\q{".
func (p *parser) setTexts() (result class) {
	for {
		var text []rune
		for p.peek() != '|' && p.peek() != '}' {
			text = append(text, p.setChar())
		}
		if len(text) == 1 {
			result.chars = append(result.chars, span{text[0], text[0]})
		} else {
			result.addText(text)
		}
		if p.next() == '}' {
			result.chars = merged(result.chars)
			return result
		}
	}
}

func (p *parser) setChar() rune {
	char := p.next()
	require(char != endOfText, unterminatedClass)
	if char == '\\' {
		if strings.ContainsRune("&-!#%,:;<=>@`~", p.peek()) {
			return p.next()
		}
		return p.characterEscape(true)
	}
	doubled := char == p.peek() && strings.ContainsRune("&!#$%*+,.:;<=>?@^`~", char)
	require(!doubled && !strings.ContainsRune("()[]{}/-|", char), "invalid class set character")
	return char
}

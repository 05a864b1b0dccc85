package jsregexp

import (
	"math"
)

const (
	unbounded  = math.MaxInt32
	maxNesting = 1000
	endOfText  = -1
)

// The nodes of a parsed pattern. A charset is one too, and matches one character.
type (
	node     any
	sequence []node
	choice   []node
	capture  struct {
		body  node
		group int
	}
	repeat struct {
		body     node
		min, max int
		lazy     bool
		// The groups in body, which each round forgets.
		firstGroup, endGroup int
	}
	lookaround struct {
		body           node
		behind, negate bool
	}
	assertion     opcode
	backreference struct {
		// Groups in different alternatives may share a name.
		groups     []int
		name       string
		ignoreCase bool
	}
	// texts is a class's strings, longest first.
	texts [][]charset
)

// syntaxError is what the parser panics with.
type syntaxError string

func (e syntaxError) Error() string { return string(e) }

// branch is one alternative of one disjunction.
type branch struct{ disjunction, alternative int }

type parser struct {
	source []rune
	at     int
	flags  Flags // as modifiers have changed them here

	// What \1 and \k mean depends on groups that come later.
	totalGroups int
	hasNames    bool

	groups     int
	names      []Name
	nameIndex  map[string]int
	lastPath   map[string][]branch
	path       []branch
	references []*backreference
}

func newParser(source []uint16, flags Flags) *parser {
	p := &parser{flags: flags, groups: 1, source: make([]rune, 0, len(source))}
	for i := 0; i < len(source); {
		char, width := charAt(source, i, flags.CodePoints())
		p.source, i = append(p.source, char), i+width
	}
	for depth := 0; p.peek() != endOfText; {
		switch char := p.next(); {
		case char == '\\':
			p.next()
		case char == '[' && (depth == 0 || flags.Has(UnicodeSets)):
			depth++
		case char == ']' && depth > 0:
			depth--
		case char != '(' || depth > 0:
		case p.peek() != '?':
			p.totalGroups++
		case p.eat("?<") && p.peek() != '=' && p.peek() != '!':
			p.totalGroups++
			p.hasNames = true
		}
	}
	p.at = 0
	return p
}

func (p *parser) peek() rune { return p.ahead(0) }

func (p *parser) ahead(distance int) rune {
	if p.at+distance >= len(p.source) {
		return endOfText
	}
	return p.source[p.at+distance]
}

func (p *parser) next() rune {
	char := p.peek()
	p.at++
	return char
}

func (p *parser) sees(text string) bool {
	for i := range len(text) {
		if p.ahead(i) != rune(text[i]) {
			return false
		}
	}
	return true
}

func (p *parser) eat(text string) bool {
	seen := p.sees(text)
	if seen {
		p.at += len(text)
	}
	return seen
}

func require(condition bool, message syntaxError) {
	if !condition {
		panic(message)
	}
}

// legacy admits what only patterns without the u or v flag may have.
func (p *parser) legacy(message syntaxError) { require(!p.flags.CodePoints(), message) }

func (p *parser) pattern() node {
	tree := p.disjunction()
	require(p.peek() == endOfText, "unmatched parentheses")
	for _, reference := range p.references {
		if reference.name != "" {
			index, known := p.nameIndex[reference.name]
			require(known, "invalid \\k<> named backreference")
			reference.groups = p.names[index].Groups
		}
	}
	return tree
}

func (p *parser) disjunction() node {
	depth := len(p.path)
	require(depth < maxNesting, "too many nested groups")
	p.path = append(p.path, branch{disjunction: p.at})
	var alternatives choice
	for {
		var terms sequence
		for p.peek() != endOfText && p.peek() != '|' && p.peek() != ')' {
			terms = append(terms, p.term())
		}
		if len(terms) == 1 {
			alternatives = append(alternatives, terms[0])
		} else {
			alternatives = append(alternatives, terms)
		}
		if !p.eat("|") {
			p.path = p.path[:depth]
			return alternatives.simplified()
		}
		p.path[depth].alternative++
	}
}

// simplified turns a|b into [ab], which repeats without a stack.
func (c choice) simplified() node {
	if len(c) == 1 {
		return c[0]
	}
	var spans []span
	for _, alternative := range c {
		set, single := alternative.(charset)
		if !single {
			return c
		}
		spans = append(spans, set...)
	}
	return merged(spans)
}

func (p *parser) term() node {
	pick := func(flag Flags, without, with opcode) node {
		if p.flags.Has(flag) {
			return assertion(with)
		}
		return assertion(without)
	}
	foldedWords := IgnoreCase
	if !p.flags.CodePoints() {
		foldedWords = 0
	}
	switch {
	case p.eat("^"):
		return pick(Multiline, opTextStart, opLineStart)
	case p.eat("$"):
		return pick(Multiline, opTextEnd, opLineEnd)
	case p.eat(`\b`):
		return pick(foldedWords, opBoundary, opFoldedBoundary)
	case p.eat(`\B`):
		return lookaround{body: pick(foldedWords, opBoundary, opFoldedBoundary), negate: true}
	case p.eat("(?<="), p.eat("(?<!"):
		negate := p.source[p.at-1] == '!'
		return lookaround{body: p.groupBody(), behind: true, negate: negate}
	}
	firstGroup := p.groups
	var atom node
	if p.eat("(?=") || p.eat("(?!") {
		negate := p.source[p.at-1] == '!'
		if atom = (lookaround{body: p.groupBody(), negate: negate}); p.flags.CodePoints() {
			return atom
		}
	} else {
		atom = p.atom()
	}
	if least, most, ok := p.quantifier(); ok {
		return repeat{body: atom, min: least, max: most, lazy: p.eat("?"), firstGroup: firstGroup, endGroup: p.groups}
	}
	return atom
}

func (p *parser) quantifier() (least, most int, ok bool) {
	start := p.at
	switch p.next() {
	case '*':
		return 0, unbounded, true
	case '+':
		return 1, unbounded, true
	case '?':
		return 0, 1, true
	case '{':
		least, ok = p.decimal()
		if most = least; p.eat(",") {
			var bounded bool
			if most, bounded = p.decimal(); !bounded {
				most = unbounded
			}
		}
		if ok && p.eat("}") {
			require(least <= most, "numbers out of order in {} quantifier")
			return least, most, true
		}
	}
	p.at = start
	return 0, 0, false
}

func (p *parser) decimal() (value int, ok bool) {
	for digits.has(p.peek()) {
		value, ok = int(min(int64(value)*10+int64(p.next()-'0'), unbounded)), true
	}
	return value, ok
}

func (p *parser) atom() node {
	_, _, quantifier := p.quantifier()
	require(!quantifier, "nothing to repeat")
	char := p.next()
	switch char {
	case '.':
		if p.flags.Has(DotAll) {
			return everything
		}
		return lineBreaks.inverse()
	case '(':
		return p.group()
	case '[':
		return p.class()
	case '\\':
		return p.atomEscape()
	case '{', '}', ']':
		p.legacy("a lone bracket must be escaped in a Unicode pattern")
	}
	return p.literal(char)
}

func (p *parser) literal(char rune) charset { return p.folded(charset{{char, char}}) }

func (p *parser) folded(set charset) charset {
	if p.flags.Has(IgnoreCase) {
		return set.anyCase(p.flags.CodePoints())
	}
	return set
}

package jsregexp

import (
	"slices"
	"strings"
	"unicode/utf16"
)

// group parses what follows "(".
func (p *parser) group() node {
	switch {
	case p.eat("?<"):
		p.declare(p.groupName())
	case p.eat("?"):
		outer := p.flags
		p.modifiers()
		body := p.groupBody()
		p.flags = outer
		return body
	}
	group := p.groups
	p.groups++
	return capture{body: p.groupBody(), group: group}
}

func (p *parser) groupBody() node {
	body := p.disjunction()
	require(p.eat(")"), "missing )")
	return body
}

// modifiers parses "i-m:" and the like, or a plain ":".
func (p *parser) modifiers() {
	var seen Flags
	removing := false
	for !p.eat(":") {
		if !removing && p.eat("-") {
			removing = true
			continue
		}
		flag, _ := ParseFlags(string(p.next()))
		require(flag.Has(IgnoreCase|Multiline|DotAll) && !seen.Has(flag), "unrecognized character after (?")
		seen |= flag
		if p.flags |= flag; removing {
			p.flags &^= flag
		}
	}
	require(!removing || seen != 0, "invalid regular expression modifier")
}

// groupName parses what follows "<".
func (p *parser) groupName() string {
	const invalid = "invalid group specifier name"
	var name strings.Builder
	for !p.eat(">") {
		char := p.next()
		if char == '\\' {
			require(p.eat("u"), invalid)
			char, _ = p.unicodeEscape(true)
		} else if isLead(char) && isTrail(p.peek()) {
			char = utf16.DecodeRune(char, p.next())
		}
		require(isNameChar(char, name.Len() == 0), invalid)
		name.WriteRune(char)
	}
	require(name.Len() > 0, invalid)
	return name.String()
}

func isNameChar(char rune, first bool) bool {
	if char < 128 {
		return char == '$' || wordChars.has(char) && (!first || !digits.has(char))
	}
	name := "ID_Continue"
	if first {
		name = "ID_Start"
	}
	allowed, _ := property(name)
	return allowed.chars.has(char)
}

// declare names the next group.
func (p *parser) declare(name string) {
	if p.nameIndex == nil {
		p.nameIndex, p.lastPath = map[string]int{}, map[string][]branch{}
	}
	index, repeated := p.nameIndex[name]
	if repeated {
		require(exclusive(p.lastPath[name], p.path), "duplicate group specifier name")
	} else {
		index = len(p.names)
		p.nameIndex[name], p.names = index, append(p.names, Name{Name: name})
	}
	p.lastPath[name] = slices.Clone(p.path)
	p.names[index].Groups = append(p.names[index].Groups, p.groups)
}

// exclusive reports whether two places are in different alternatives of one disjunction.
func exclusive(a, b []branch) bool {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return a[i].disjunction == b[i].disjunction
		}
	}
	return false
}

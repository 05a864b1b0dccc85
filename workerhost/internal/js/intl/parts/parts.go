// Package parts builds formatted text out of labelled pieces, as formatToParts returns it.
package parts

import (
	"strings"
	"unicode"
)

// Literal is the type of text that is no field.
const Literal = "literal"

// Part is one piece of formatted text.
type Part struct {
	Type, Value string
	// Source says which end of a range the part belongs to, and is otherwise empty.
	Source string
	// Unit is set on the number in a relative time.
	Unit string
}

// List is formatted text.
type List []Part

func (l List) String() string {
	var text strings.Builder
	for _, part := range l {
		text.WriteString(part.Value)
	}
	return text.String()
}

// Add appends a part, unless it is empty. Neighbouring literals become one.
func (l List) Add(kind, value string) List {
	if value == "" {
		return l
	}
	return l.Join(List{{Type: kind, Value: value}})
}

// Join appends parts. Neighbouring literals become one.
func (l List) Join(more List) List {
	for _, part := range more {
		if last := len(l) - 1; last >= 0 && part.Type == Literal && l[last].Type == Literal && l[last].Source == part.Source && l[last].Unit == part.Unit {
			l[last].Value += part.Value
		} else {
			l = append(l, part)
		}
	}
	return l
}

// AddTrimmed appends a part, with the space around it as literals.
func (l List) AddTrimmed(kind, value string) List {
	rest := strings.TrimLeftFunc(value, unicode.IsSpace)
	core := strings.TrimRightFunc(rest, unicode.IsSpace)
	return l.Add(Literal, value[:len(value)-len(rest)]).Add(kind, core).Add(Literal, rest[len(core):])
}

// From marks every part with its source.
func (l List) From(source string) List {
	for i := range l {
		l[i].Source = source
	}
	return l
}

// Fill puts arguments in place of a pattern's {0} and {1}. The pattern's own text gets the given type.
func Fill(pattern, kind string, arguments ...List) (filled List) {
	for {
		before, after, found := strings.Cut(pattern, "{")
		filled = filled.AddTrimmed(kind, before)
		if !found {
			return filled
		}
		filled, pattern = filled.Join(arguments[after[0]-'0']), after[len("0}"):]
	}
}

// Substitute is Fill for plain text.
func Substitute(pattern, first, second string) string {
	return Fill(pattern, Literal, List{{Value: first}}, List{{Value: second}}).String()
}

package number

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/parts"
)

// Range formats the range between two numbers, neither of which is NaN.
func (f *Format) Range(from, to Decimal) parts.List {
	start, end := f.write(from), f.write(to)
	first, second := f.signed(start, start.sign), f.signed(end, end.sign)
	if slices.Equal(first, second) {
		return f.named(f.approximately(start), start.category)
	}
	// What surrounds both numbers is written once, unless it is a single symbol.
	around := utf8.RuneCountInString(first.String()) - utf8.RuneCountInString(start.digits.String())
	shared := start.sign == end.sign && start.compact == end.compact && around > 1
	if shared {
		first, second = start.digits, end.digits
	}
	separator := parts.Substitute(f.table.Range, "", "")
	spaced := !shared && around > 0 || f.Notation == "scientific" || f.Notation == "engineering"
	if spaced && !strings.ContainsFunc(separator, unicode.IsSpace) {
		separator = " " + separator + " "
	}
	both := first.From("startRange").Add(parts.Literal, separator).Join(second.From("endRange"))
	if shared {
		start.digits = both
		both = f.signed(start, start.sign)
	}
	return f.named(both, f.plurals.SelectRange(start.category, end.category))
}

// approximately writes the sign for "about" where a minus would go, and before a real sign.
func (f *Format) approximately(w written) parts.List {
	const about = "approximatelySign"
	if w.sign == "" {
		return f.signed(w, about)
	}
	out := f.signed(w, w.sign)
	at := slices.IndexFunc(out, func(part parts.Part) bool { return part.Type == w.sign })
	return slices.Insert(out, max(at, 0), parts.Part{Type: about, Value: f.table.Symbols[about]})
}

package number

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/parts"
)

// groupSizes reads a pattern such as "#,##,##0.00". The last group is the one next to the decimal point.
func groupSizes(pattern string) (last, others int) {
	_, digits, _ := cutDigits(pattern)
	whole, _, _ := strings.Cut(digits, ".")
	groups := strings.Split(whole, ",")
	last = len(groups[len(groups)-1])
	if len(groups) > 2 {
		return last, len(groups[len(groups)-2])
	}
	return last, last
}

// cutDigits splits the first form of a pattern around its digits.
func cutDigits(pattern string) (prefix, digits, suffix string) {
	pattern, _, _ = strings.Cut(pattern, ";")
	start, end := strings.IndexAny(pattern, "#0"), strings.LastIndexAny(pattern, "#0")+1
	if start < 0 {
		return pattern, "", ""
	}
	return pattern[:start], pattern[start:end], pattern[end:]
}

// decorate puts a number into a pattern such as "¤#,##0.00;(¤#,##0.00)". sign names
// a symbol or is empty, and words is the type of the pattern's own text.
func (f *Format) decorate(number parts.List, pattern, sign, words string) parts.List {
	_, negative, _ := strings.Cut(pattern, ";")
	if negative != "" && (sign == "minusSign" || sign != "" && strings.Contains(negative, "-")) {
		pattern = negative
	} else if sign != "" {
		pattern = "-" + pattern
	}
	prefix, digits, suffix := cutDigits(pattern)
	if prefix == "" && suffix == "" {
		return number
	}
	out := f.affix(nil, prefix, sign, words)
	if digits == "" { // as in the French "mille"
		return out
	}
	// A currency that is written in letters does not touch a digit.
	if edge, _ := utf8.DecodeLastRuneInString(f.currencySymbol); strings.HasSuffix(prefix, "¤") && needsSpace(edge, number[0]) {
		out = out.Add(parts.Literal, "\u00a0")
	}
	out = out.Join(number)
	if edge, _ := utf8.DecodeRuneInString(f.currencySymbol); strings.HasPrefix(suffix, "¤") && needsSpace(edge, number[len(number)-1]) {
		out = out.Add(parts.Literal, "\u00a0")
	}
	return f.affix(out, suffix, sign, words)
}

func needsSpace(edge rune, neighbour parts.Part) bool {
	return !unicode.In(edge, unicode.S, unicode.Z) && unicode.IsDigit(rune(neighbour.Value[0]))
}

func (f *Format) affix(out parts.List, affix, sign, words string) parts.List {
	var text strings.Builder
	symbol := func(kind, value string) {
		out = out.AddTrimmed(words, text.String()).Add(kind, value)
		text.Reset()
	}
	quoted := false
	for _, char := range affix {
		switch {
		case char == '\'':
			quoted = !quoted
		case char == '-' && !quoted:
			symbol(sign, f.table.Symbols[sign])
		case char == '%' && !quoted && f.Style == "unit":
			symbol("unit", f.table.Symbols["percentSign"])
		case char == '%' && !quoted:
			symbol("percentSign", f.table.Symbols["percentSign"])
		case char == '¤' && !quoted:
			symbol("currency", f.currencySymbol)
		default:
			text.WriteRune(char)
		}
	}
	return out.AddTrimmed(words, text.String())
}

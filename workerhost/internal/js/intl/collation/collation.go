// Package collation orders text as Intl.Collator does. It adds to x/text's
// collator the options that that one lacks or gets wrong.
package collation

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// Options are Intl.Collator's, checked and with their defaults filled in.
type Options struct {
	Locale string
	// Collation is a variant such as "phonebk", or "default".
	Collation                  string
	Sensitivity, CaseFirst     string
	Numeric, IgnorePunctuation bool
}

// Collator belongs to one goroutine.
type Collator struct {
	Options
	// coarse orders by letters, and by accents where those count. fine, if set, breaks its ties.
	coarse, fine *collate.Collator
	byCase       bool
	// first has the scripts whose letters come before all others.
	first []*unicode.RangeTable
}

// Has reports whether there are rules for a language, with a variant such as "phonebk" or "default".
func Has(lang, variant string) bool {
	return slices.ContainsFunc(collate.Supported(), func(tag language.Tag) bool {
		base, _, _ := tag.Raw()
		return base.String() == lang && (variant == "default" || tag.TypeForKey("co") == variant)
	})
}

// New returns the collator for some options.
func New(o Options) *Collator {
	tag := language.Make(o.Locale)
	if base, _, _ := tag.Raw(); base.String() == "no" || base.String() == "nb" {
		tag = language.Make("nn") // x/text has the Norwegian alphabet only there
	}
	if o.Collation != "default" {
		tag, _ = tag.SetTypeForKey("co", o.Collation)
	}
	if strings.HasPrefix(o.Locale, "fr-CA") {
		tag, _ = tag.SetTypeForKey("kb", "true") // accents count from the end of a word
	}
	script, _ := tag.Script()
	c := &Collator{Options: o, first: ownScripts(script.String())}
	switch {
	case o.Sensitivity == "base" || o.Sensitivity == "case":
		c.coarse, c.byCase = collate.New(tag, collate.Loose), o.Sensitivity == "case"
	case o.Sensitivity == "accent":
		c.coarse = collate.New(tag, collate.IgnoreCase)
	case o.CaseFirst == "upper":
		c.coarse, c.byCase, c.fine = collate.New(tag, collate.IgnoreCase), true, collate.New(tag)
	default:
		c.coarse = collate.New(tag)
	}
	return c
}

func ownScripts(code string) []*unicode.RangeTable {
	switch code {
	case "Cyrl":
		return []*unicode.RangeTable{unicode.Cyrillic}
	case "Grek":
		return []*unicode.RangeTable{unicode.Greek}
	case "Arab":
		return []*unicode.RangeTable{unicode.Arabic}
	case "Hebr":
		return []*unicode.RangeTable{unicode.Hebrew}
	case "Deva":
		return []*unicode.RangeTable{unicode.Devanagari}
	case "Hans", "Hant":
		return []*unicode.RangeTable{unicode.Han, unicode.Bopomofo}
	case "Kore":
		return []*unicode.RangeTable{unicode.Hangul, unicode.Han}
	}
	return nil
}

// Compare returns -1, 0 or 1.
func (c *Collator) Compare(a, b string) int {
	a, b = c.prepare(a), c.prepare(b)
	order := c.coarse.CompareString(a, b)
	if order == 0 && c.byCase {
		order = slices.Compare(c.cases(a), c.cases(b))
	}
	if order == 0 && c.fine != nil {
		order = c.fine.CompareString(a, b)
	}
	return order
}

func (c *Collator) prepare(text string) string {
	if c.Numeric {
		text = withNumberLengths(text)
	}
	if c.IgnorePunctuation {
		text = strings.Map(func(char rune) rune {
			if unicode.IsPunct(char) || unicode.IsSpace(char) {
				return -1
			}
			return char
		}, text)
	}
	if c.first != nil {
		text = withScriptMarks(text, c.first)
	}
	return text
}

// withScriptMarks puts an "a" before each letter of the scripts that come first, and a "b" before every other letter.
func withScriptMarks(text string, first []*unicode.RangeTable) string {
	var out strings.Builder
	for _, char := range norm.NFC.String(text) {
		if unicode.IsLetter(char) && unicode.In(char, first...) {
			out.WriteByte('a')
		} else if unicode.IsLetter(char) {
			out.WriteByte('b')
		}
		out.WriteRune(char)
	}
	return out.String()
}

// withNumberLengths puts each number's length before it, so that longer numbers sort later.
// x/text's own numeric order puts "a0b" after "a1".
func withNumberLengths(text string) string {
	const digits = "0123456789"
	var out []byte
	for {
		start := strings.IndexAny(text, digits)
		if start < 0 {
			return string(out) + text
		}
		rest := strings.TrimLeft(text[start:], digits)
		number := strings.TrimLeft(text[start:len(text)-len(rest)], "0")
		length := strconv.Itoa(len(number))
		out = append(append(out, text[:start]...), digits[len(length)])
		out, text = append(append(out, length...), number...), rest
	}
}

// ligatures spells out the letters that sort as two and have no decomposition.
var ligatures = strings.NewReplacer("ß", "ss", "æ", "ae", "Æ", "AE", "œ", "oe", "Œ", "OE")

// cases returns a weight for the case of each letter.
func (c *Collator) cases(text string) (weights []byte) {
	for _, char := range ligatures.Replace(norm.NFKD.String(text)) {
		switch {
		case unicode.Is(unicode.Mn, char):
		case unicode.IsUpper(char) == (c.CaseFirst == "upper"):
			weights = append(weights, 0)
		default:
			weights = append(weights, 1)
		}
	}
	return weights
}

package number

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
)

// Plurals chooses the grammatical form that goes with a number.
type Plurals struct {
	rules  []cldr.PluralRule
	ranges map[string]string
}

// NewPlurals returns a locale's rules for counting things, or for ranking them when ordinal is set.
func NewPlurals(locale string, ordinal bool) Plurals {
	table := cldr.Plurals.Get()
	rules, ok := table[locale]
	if !ok {
		rules = table[cldr.Language(locale)]
	}
	if ordinal {
		return Plurals{rules.Ordinal, rules.Ranges}
	}
	return Plurals{rules.Cardinal, rules.Ranges}
}

// Categories lists what Select can return.
func (p Plurals) Categories() (categories []string) {
	for _, rule := range p.rules {
		categories = append(categories, rule.Category)
	}
	return append(categories, "other")
}

// Select returns the category of a number as it is written with the given digits.
func (p Plurals) Select(d Decimal, digits Digits) string {
	if !d.finite() {
		return "other"
	}
	return p.category(digits.apply(d), 0)
}

// SelectRange returns the category of a range from those of its ends.
func (p Plurals) SelectRange(start, end string) string {
	return cmp.Or(p.ranges[start+"-"+end], "other")
}

// category is that of n × 10^exponent.
func (p Plurals) category(n rounded, exponent int) string {
	if exponent != 0 {
		n.whole, n.fraction = n.split(-exponent)
	}
	fails := func(relation cldr.Relation) bool { return !holds(relation, n, exponent) }
	for _, rule := range p.rules {
		for _, relations := range rule.Alternatives {
			if !slices.ContainsFunc(relations, fails) {
				return rule.Category
			}
		}
	}
	return "other"
}

func holds(relation cldr.Relation, n rounded, exponent int) bool {
	significant := strings.TrimRight(n.fraction, "0")
	var value uint64
	switch relation.Operand {
	case "n":
		if significant != "" {
			return relation.Negated
		}
		value = lastDigits(n.whole)
	case "i":
		value = lastDigits(n.whole)
	case "v":
		value = uint64(len(n.fraction))
	case "w":
		value = uint64(len(significant))
	case "f":
		value = lastDigits(n.fraction)
	case "t":
		value = lastDigits(significant)
	case "e", "c":
		value = uint64(max(exponent, 0))
	}
	if relation.Modulus != 0 {
		value %= relation.Modulus
	}
	return relation.Negated != slices.ContainsFunc(relation.Ranges, func(r [2]uint64) bool { return r[0] <= value && value <= r[1] })
}

// lastDigits reads digits. A number too long for the result keeps its end and stays large.
func lastDigits(digits string) uint64 {
	if digits = strings.TrimLeft(digits, "0"); len(digits) > 18 {
		digits = "1" + digits[len(digits)-18:]
	}
	value, _ := strconv.ParseUint("0"+digits, 10, 64)
	return value
}

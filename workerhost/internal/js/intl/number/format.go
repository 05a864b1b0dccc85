// Package number formats numbers and chooses plural forms, as Intl.NumberFormat and Intl.PluralRules do.
package number

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/parts"
)

// Options are Intl.NumberFormat's, checked and with their defaults filled in.
type Options struct {
	// Locale names the tables to use.
	Locale                                  string
	Style                                   string
	Currency, CurrencyDisplay, CurrencySign string
	Unit, UnitDisplay                       string
	Notation, CompactDisplay                string
	// Grouping is "auto", "always", "min2", or empty for none.
	Grouping    string
	SignDisplay string
	Digits
}

// Format writes numbers in one way.
type Format struct {
	Options
	table                          cldr.NumberTable
	pattern                        string
	decimal, group, currencySymbol string
	lastGroup, otherGroups         int
	minGrouping                    int
	compact                        map[int]cldr.Forms
	// names has the patterns that add a unit or the name of a currency, if any.
	names   cldr.Forms
	plurals Plurals
}

// New returns the format for some options.
func New(o Options) *Format {
	table := cldr.Numbers.For(o.Locale)
	f := &Format{Options: o, table: table, pattern: table.Patterns["decimal"], decimal: table.Symbols["decimal"], group: table.Symbols["group"]}
	if o.Notation == "compact" {
		f.compact = table.Compact[o.CompactDisplay]
	}
	percent := o.Style == "percent" || o.Style == "unit" && o.Unit == "percent" && o.UnitDisplay != "long"
	switch {
	case percent && f.compact == nil:
		f.pattern = table.Patterns["percent"]
	case o.Style == "percent":
		f.names = unitPatterns(o.Locale, "percent", "short")
	case o.Style == "unit":
		f.names = unitPatterns(o.Locale, o.Unit, o.UnitDisplay)
	case o.Style == "currency":
		f.useCurrency()
	}
	if f.names != nil || f.compact != nil {
		f.plurals = NewPlurals(o.Locale, false)
	}
	f.lastGroup, f.otherGroups = groupSizes(f.pattern)
	f.minGrouping = map[string]int{"auto": table.MinGrouping, "always": 1, "min2": 2}[o.Grouping]
	return f
}

// Parts formats a number.
func (f *Format) Parts(d Decimal) parts.List {
	w := f.write(d)
	return f.named(f.signed(w, w.sign), w.category)
}

// written is a number's digits, before anything goes around them.
type written struct {
	digits parts.List
	// sign names a symbol, or is empty.
	sign string
	// compact is the pattern that adds a word such as "million", if any.
	compact  string
	category string
}

func (f *Format) write(d Decimal) written {
	if d.nan {
		return written{digits: parts.List{}.Add("nan", f.table.Symbols["nan"]), sign: f.sign(d, true), category: "other"}
	}
	if d.infinite {
		return written{digits: parts.List{}.Add("infinity", f.table.Symbols["infinity"]), sign: f.sign(d, false), category: "other"}
	}
	if f.Style == "percent" {
		d = d.timesTenTo(2)
	}
	exponent := f.exponent(d.magnitude())
	n := f.apply(d.timesTenTo(-exponent))
	// Rounding can carry into the next power, as from 999.9K to 1M.
	if next := f.exponent(n.magnitude() + exponent); next != exponent && n.digits != "" {
		exponent = next
		n = f.apply(d.timesTenTo(-exponent))
	}
	w := written{digits: f.grouped(n.whole), sign: f.sign(d, n.digits == ""), category: f.plurals.category(n, exponent)}
	if n.fraction != "" {
		w.digits = w.digits.Add("decimal", f.decimal).Add("fraction", n.fraction)
	}
	switch {
	case f.Notation == "scientific" || f.Notation == "engineering":
		w.digits = w.digits.Add("exponentSeparator", f.table.Symbols["exponential"])
		if exponent < 0 {
			w.digits = w.digits.Add("exponentMinusSign", f.table.Symbols["minusSign"])
		}
		w.digits = w.digits.Add("exponentInteger", strconv.Itoa(max(exponent, -exponent)))
	case exponent != 0:
		forms := f.compactForms(n.magnitude() + exponent)
		w.compact = forms.For(f.plurals.category(n, 0))
		if n.whole == "1" && n.fraction == "" && !n.negative {
			w.compact = cmp.Or(forms["1"], w.compact)
		}
	}
	return w
}

// exponent returns the power of ten that the notation takes out of a number.
func (f *Format) exponent(magnitude int) int {
	switch f.Notation {
	case "scientific":
		return magnitude
	case "engineering":
		return magnitude - (magnitude%3+3)%3
	case "compact":
		if pattern := f.compactForms(magnitude)["other"]; pattern != "" && pattern != "0" {
			_, digits, _ := cutDigits(pattern)
			return min(magnitude, f.largestCompact()) - len(digits) + 1
		}
	}
	return 0
}

// largestCompact is the last power of ten with a pattern. The first is 3.
func (f *Format) largestCompact() int { return len(f.compact) + 2 }

func (f *Format) compactForms(magnitude int) cldr.Forms {
	return f.compact[min(magnitude, f.largestCompact())]
}

func (f *Format) grouped(whole string) parts.List {
	out := make(parts.List, 0, 8)
	if f.Grouping != "" && len(whole) >= f.lastGroup+f.minGrouping {
		for len(whole) > f.lastGroup {
			size := (len(whole)-f.lastGroup-1)%f.otherGroups + 1
			out, whole = out.Add("integer", whole[:size]).Add("group", f.group), whole[size:]
		}
	}
	return out.Add("integer", whole)
}

func (f *Format) sign(d Decimal, zero bool) string {
	switch display := f.SignDisplay; {
	case display == "never", zero && (display == "exceptZero" || display == "negative"):
		return ""
	case d.negative:
		return "minusSign"
	case display == "always", display == "exceptZero":
		return "plusSign"
	}
	return ""
}

// signed adds the sign, and the symbols and words that go with it.
func (f *Format) signed(w written, sign string) parts.List {
	if w.compact != "" {
		return f.decorate(w.digits, w.compact, sign, "compact")
	}
	return f.decorate(w.digits, f.pattern, sign, parts.Literal)
}

func (f *Format) named(number parts.List, category string) parts.List {
	switch {
	case f.names == nil:
		return number
	case f.Style == "currency":
		return parts.Fill(f.names.For(category), "currency", number)
	}
	return parts.Fill(f.names.For(category), "unit", number)
}

func (f *Format) useCurrency() {
	currency := cldr.Currencies.For(f.Locale)[f.Currency]
	f.decimal = cmp.Or(currency.Decimal, f.table.Symbols["currencyDecimal"], f.decimal)
	f.group = cmp.Or(currency.Group, f.table.Symbols["currencyGroup"], f.group)
	switch f.CurrencyDisplay {
	case "name":
		f.names = cldr.Forms{}
		for _, category := range NewPlurals(f.Locale, false).Categories() {
			f.names[category] = parts.Substitute(f.table.CurrencyName.For(category), "{0}", cmp.Or(currency.Names.For(category), currency.Name, f.Currency))
		}
		return
	case "code":
		f.currencySymbol = f.Currency
	case "narrowSymbol":
		f.currencySymbol = cmp.Or(currency.Narrow, currency.Symbol, f.Currency)
	default:
		f.currencySymbol = cmp.Or(currency.Symbol, f.Currency)
	}
	f.pattern = cmp.Or(currency.Pattern, f.table.Patterns[f.CurrencySign])
	if f.compact != nil {
		f.compact = f.table.Compact["currency"]
	}
}

// IsUnit reports whether unit is one that Intl sanctions, or one of them "-per-" another.
func IsUnit(unit string) bool {
	known := cldr.Units.For("en")["long"].Units
	dividend, divisor, compound := strings.Cut(unit, "-per-")
	return known[dividend] != nil && (!compound || known[divisor] != nil && !strings.Contains(divisor, "-per-"))
}

func unitPatterns(locale, unit, width string) cldr.Forms {
	table := cldr.Units.For(locale)[width]
	if forms, ok := table.Units[unit]; ok {
		return forms
	}
	dividend, divisor, _ := strings.Cut(unit, "-per-")
	per, ok := table.PerUnit[divisor]
	if !ok {
		name := strings.TrimSpace(parts.Substitute(table.Units[divisor].For("one"), "", ""))
		per = parts.Substitute(table.Per, "{0}", name)
	}
	forms := cldr.Forms{}
	for category, pattern := range table.Units[dividend] {
		forms[category] = parts.Substitute(per, pattern, "")
	}
	return forms
}

package main

import (
	"cmp"
	"log"
	"strconv"
	"strings"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
)

// sanctionedUnits are those of ECMA-402.
const sanctionedUnits = `acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit
	gigabyte gram hectare hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile
	mile-scandinavian milliliter millimeter millisecond minute month nanosecond ounce percent petabyte pound second
	stone terabit terabyte week yard year`

func numbers(locale string) cldr.NumberTable {
	source := local("numbers", locale, "numbers").at("numbers")
	if system := source.text("defaultNumberingSystem"); system != "latn" {
		log.Fatalf("%s writes numbers in %s, and only latn is implemented", locale, system)
	}
	latin := func(name string) node { return source.at(name + "-numberSystem-latn") }
	decimal, currency := latin("decimalFormats"), latin("currencyFormats")
	return cldr.NumberTable{
		Symbols:     latin("symbols").texts(""),
		MinGrouping: must(strconv.Atoi(source.text("minimumGroupingDigits"))),
		Patterns: map[string]string{
			"decimal":    decimal.text("standard"),
			"percent":    latin("percentFormats").text("standard"),
			"standard":   currency.text("standard"),
			"accounting": currency.text("accounting"),
		},
		Compact: map[string]map[int]cldr.Forms{
			"short":    compact(decimal.at("short", "decimalFormat")),
			"long":     compact(decimal.at("long", "decimalFormat")),
			"currency": compact(currency.at("short", "standard")),
		},
		CurrencyName: currency.forms("unitPattern"),
		Range:        latin("miscPatterns").text("range"),
	}
}

func compact(source node) map[int]cldr.Forms {
	patterns := map[int]cldr.Forms{}
	for key := range source {
		power, _, _ := strings.Cut(key, "-")
		patterns[len(power)-1] = source.forms(power)
	}
	return patterns
}

func currencies(locale string) map[string]cldr.Currency {
	source := local("numbers", locale, "currencies").at("numbers", "currencies")
	table := map[string]cldr.Currency{}
	for code := range source {
		entry := source.at(code)
		currency := cldr.Currency{
			Narrow: entry.text("symbol-alt-narrow"), Name: entry.text("displayName"), Names: entry.forms("displayName"),
			Pattern: entry.text("pattern"), Decimal: entry.text("decimal"), Group: entry.text("group"),
		}
		if symbol := entry.text("symbol"); symbol != code {
			currency.Symbol = symbol
		}
		if currency.Pattern != "" {
			symbols := local("numbers", patternOwner(locale, code), "numbers").at("numbers", "symbols-numberSystem-latn")
			currency.Decimal, currency.Group = cmp.Or(currency.Decimal, symbols.text("decimal")), cmp.Or(currency.Group, symbols.text("group"))
		}
		table[code] = currency
	}
	return table
}

// patternOwner returns the locale from which a currency has its own pattern. ICU takes the separators from there too.
func patternOwner(locale, code string) string {
	entry := func(locale string) node {
		return local("numbers", locale, "currencies").at("numbers", "currencies", code)
	}
	for parentOf(locale) != "" && entry(parentOf(locale)).text("pattern") == entry(locale).text("pattern") {
		locale = parentOf(locale)
	}
	return locale
}

func currencyDigits() map[string]int {
	source := supplemental("currencyData").at("currencyData", "fractions")
	table := map[string]int{}
	for code := range source {
		if digits := must(strconv.Atoi(source.at(code).text("_digits"))); digits != 2 {
			table[code] = digits
		}
	}
	return table
}

func units(locale string) map[string]cldr.UnitTable {
	sanctioned := map[string]bool{}
	for unit := range strings.FieldsSeq(sanctionedUnits) {
		sanctioned[unit] = true
	}
	widths := local("units", locale, "units").at("units")
	tables := map[string]cldr.UnitTable{}
	for _, width := range []string{"long", "short", "narrow"} {
		source := widths.at(width)
		table := cldr.UnitTable{Units: map[string]cldr.Forms{}, PerUnit: map[string]string{}, Per: source.at("per").text("compoundUnitPattern")}
		for key := range source {
			_, unit, _ := strings.Cut(key, "-") // the key starts with the kind of quantity
			dividend, divisor, _ := strings.Cut(unit, "-per-")
			if !sanctioned[dividend] || divisor != "" && !sanctioned[divisor] {
				continue
			}
			table.Units[unit] = source.at(key).forms("unitPattern")
			if per := source.at(key).text("perUnitPattern"); per != "" {
				table.PerUnit[unit] = per
			}
		}
		tables[width] = table
	}
	return tables
}

func plurals() map[string]cldr.PluralRules {
	cardinal := supplemental("plurals").at("plurals-type-cardinal")
	ordinal := supplemental("ordinals").at("plurals-type-ordinal")
	table := map[string]cldr.PluralRules{}
	for locale := range cardinal {
		language := cldr.Language(locale)
		rules := cldr.PluralRules{Cardinal: pluralRules(cardinal.at(locale)), Ordinal: pluralRules(ordinal.at(language)), Ranges: map[string]string{}}
		for key, category := range supplemental("pluralRanges").at("plurals", language) {
			ends := strings.Replace(strings.TrimPrefix(key, "pluralRange-start-"), "-end-", "-", 1)
			if category != "other" {
				rules.Ranges[ends] = category.(string)
			}
		}
		table[locale] = rules
	}
	return table
}

// pluralRules parses rules such as "v = 0 and i % 10 = 2..4 or n != 1,5 @integer 2~4".
func pluralRules(source node) (rules []cldr.PluralRule) {
	for _, category := range []string{"zero", "one", "two", "few", "many"} {
		condition, _, _ := strings.Cut(source.text("pluralRule-count-"+category), "@")
		if condition == "" {
			continue
		}
		rule := cldr.PluralRule{Category: category}
		for alternative := range strings.SplitSeq(condition, " or ") {
			var relations []cldr.Relation
			for text := range strings.SplitSeq(alternative, " and ") {
				relations = append(relations, relation(strings.Fields(text)))
			}
			rule.Alternatives = append(rule.Alternatives, relations)
		}
		rules = append(rules, rule)
	}
	return rules
}

func relation(words []string) cldr.Relation {
	number := func(text string) uint64 { return must(strconv.ParseUint(text, 10, 64)) }
	relation := cldr.Relation{Operand: words[0], Negated: words[len(words)-2] == "!="}
	if words[1] == "%" {
		relation.Modulus = number(words[2])
	}
	for span := range strings.SplitSeq(words[len(words)-1], ",") {
		ends := strings.Split(span, "..")
		relation.Ranges = append(relation.Ranges, [2]uint64{number(ends[0]), number(ends[len(ends)-1])})
	}
	return relation
}

package main

import (
	"strconv"
	"strings"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
)

func phrases(locale string) cldr.PhraseTable {
	lists := local("misc", locale, "listPatterns").at("listPatterns")
	fields := local("dates", locale, "dateFields").at("dates", "fields")
	table := cldr.PhraseTable{Lists: map[string]cldr.List{}, Relative: map[string]cldr.Relative{}}
	for style, suffix := range map[string]string{"long": "", "short": "-short", "narrow": "-narrow"} {
		for kind, name := range map[string]string{"conjunction": "standard", "disjunction": "or", "unit": "unit"} {
			list := lists.at("listPattern-type-" + name + suffix)
			table.Lists[kind+"-"+style] = cldr.List{Pair: list.text("2"), Start: list.text("start"), Middle: list.text("middle"), End: list.text("end")}
		}
		for _, unit := range []string{"year", "quarter", "month", "week", "day", "hour", "minute", "second"} {
			field := fields.at(unit + suffix)
			relative := cldr.Relative{
				Future: field.at("relativeTime-type-future").forms("relativeTimePattern"),
				Past:   field.at("relativeTime-type-past").forms("relativeTimePattern"),
				Named:  map[int]string{},
			}
			for offset := -2; offset <= 2; offset++ {
				if name := field.text("relative-type-" + strconv.Itoa(offset)); name != "" {
					relative.Named[offset] = name
				}
			}
			table.Relative[unit+"-"+style] = relative
		}
	}
	return table
}

func names(locale string) cldr.NameTable {
	source := func(file string) node { return local("localenames", locale, file).at("localeDisplayNames") }
	byCode := func(file string) map[string]string {
		table := map[string]string{}
		for code, name := range source(file).at(file) {
			if rest := strings.TrimSuffix(code, "-alt-short"); !strings.Contains(rest, "-alt-") && !strings.Contains(rest, "-menu-") {
				table[code] = name.(string)
			}
		}
		return table
	}
	patterns := source("localeDisplayNames").at("localeDisplayPattern")
	return cldr.NameTable{
		Languages: byCode("languages"), Regions: byCode("territories"), Scripts: byCode("scripts"),
		Qualified: patterns.text("localePattern"), Separator: patterns.text("localeSeparator"),
	}
}

// Command generate writes package cldr's tables from the CLDR packages that package.json pins.
package main

import (
	"cmp"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
)

// languages lists what gets tables, each with all its regions. A language must use Latin digits and the Gregorian calendar by default.
const languages = "bg ca cs da de el en es et fi fr hi hr hu id it ja ko lt lv ms nb nl no pl pt ro ru sk sl sv tr uk vi zh"

// includedLocales leaves out a language in a script that is not its own, such as hi-Latn.
func includedLocales() []string {
	return slices.DeleteFunc(knownLocales(), func(tag string) bool {
		subtags := append(strings.Split(tag, "-"), "")
		return !slices.Contains(strings.Fields(languages), subtags[0]) || len(subtags[1]) == 4 && !strings.HasPrefix(subtags[1], "Han")
	})
}

// knownLocales leaves out variants such as el-polyton, which JavaScript engines ignore.
func knownLocales() []string {
	return slices.DeleteFunc(read("cldr-core/availableLocales.json").at("availableLocales").list("full"), func(tag string) bool {
		return len(tag[strings.LastIndex(tag, "-")+1:]) > 4
	})
}

func main() {
	locales := includedLocales()
	tables := tableSet{}
	putShared(tables, cldr.Locales, localeIndex(locales))
	putShared(tables, cldr.CurrencyDigits, currencyDigits())
	putShared(tables, cldr.Plurals, plurals())
	putShared(tables, cldr.Weeks, weeks())
	putShared(tables, cldr.Zones, zones())
	for _, locale := range locales {
		putLocal(tables, cldr.Numbers, locale, numbers)
		putLocal(tables, cldr.Currencies, locale, currencies)
		putLocal(tables, cldr.Units, locale, units)
		putLocal(tables, cldr.Dates, locale, dates)
		putLocal(tables, cldr.ZoneNames, locale, zoneNames)
		putLocal(tables, cldr.Names, locale, names)
		putLocal(tables, cldr.Phrases, locale, phrases)
	}
	check(os.WriteFile("../tables.zip", tables.zipped(), 0o644))
}

func localeIndex(locales []string) map[string]string {
	index := map[string]string{}
	for _, tag := range knownLocales() {
		index[tag] = ""
	}
	for _, locale := range locales {
		index[locale] = locale
	}
	// A default such as de-DE has no data of its own. Parents come first in this list.
	for _, tag := range read("cldr-core/defaultContent.json").list("defaultContent") {
		index[tag] = index[tag[:strings.LastIndex(tag, "-")]]
	}
	// zh-TW is short for zh-Hant-TW.
	for _, tag := range slices.Sorted(maps.Keys(index)) {
		if subtags := strings.Split(tag, "-"); len(subtags) == 3 && len(subtags[1]) == 4 {
			short := subtags[0] + "-" + subtags[2]
			if _, taken := index[short]; !taken && likely(short)[1] == subtags[1] {
				index[short] = index[tag]
			}
		}
	}
	return index
}

// likely returns the language, script and region that a tag implies.
func likely(tag string) []string {
	table := supplemental("likelySubtags").at("likelySubtags")
	full := strings.Split(cmp.Or(table.text(tag), table.text(cldr.Language(tag))), "-")
	if last := tag[strings.LastIndex(tag, "-")+1:]; last == strings.ToUpper(last) {
		full[2] = last
	}
	return full
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

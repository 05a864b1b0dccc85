// Command generate writes package cldr's tables from the CLDR packages that package.json pins.
package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
)

// included lists the locales that get tables. A regional one needs its language
// here too. A locale must use Latin digits and the Gregorian calendar by default.
const included = `
	bg ca cs da de de-AT de-CH de-LU el
	en en-001 en-150 en-AE en-AU en-CA en-GB en-HK en-IE en-IN en-NG en-NZ en-PH en-SG
	es es-419 es-CO es-MX es-US et fi fr fr-BE fr-CA fr-CH hi hr hu id it it-CH ja ko
	lt lv ms nb nl nl-BE no pl pt pt-PT ro ru sk sl sv tr uk vi zh zh-Hans zh-Hant zh-Hant-HK`

func main() {
	locales := strings.Fields(included)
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

type tableSet map[string][]byte

func putShared[T any](tables tableSet, name cldr.Shared[T], table T) {
	tables[string(name)] = must(json.Marshal(table))
}

func putLocal[T any](tables tableSet, name cldr.Local[T], locale string, build func(locale string) T) {
	data := must(json.Marshal(build(locale)))
	if !bytes.Equal(data, tables[cldr.Language(locale)+"/"+string(name)]) {
		tables[locale+"/"+string(name)] = data
	}
}

func (tables tableSet) zipped() []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		must(must(archive.Create(name + ".json")).Write(tables[name]))
	}
	check(archive.Close())
	return out.Bytes()
}

func localeIndex(locales []string) map[string]string {
	index := map[string]string{}
	for _, tag := range read("cldr-core/availableLocales.json").at("availableLocales").list("full") {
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

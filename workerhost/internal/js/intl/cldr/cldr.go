// Package cldr holds what Intl knows about languages, regions and time zones.
//
// The tables are derived from the Unicode Consortium's Common Locale Data
// Repository, under the licence in this folder. "make cldr" regenerates them.
// Each is decoded when it is first asked for, and must not be changed.
package cldr

import (
	"archive/zip"
	_ "embed"
	"encoding/json"
	"io/fs"
	"strings"
	"sync"
)

//go:embed tables.zip
var archive string

var files = sync.OnceValues(func() (*zip.Reader, error) {
	return zip.NewReader(strings.NewReader(archive), int64(len(archive)))
})

var decoded sync.Map

// Shared names a table that is the same for every locale.
type Shared[T any] string

// Local names a table that each locale has.
type Local[T any] string

// The tables.
const (
	// Locales maps each tag that CLDR knows to the locale whose tables serve it, or to "" when those are not included.
	Locales Shared[map[string]string] = "locales"
	// CurrencyDigits has the currencies that do not have two decimals.
	CurrencyDigits Shared[map[string]int] = "currency-digits"
	// Plurals is by language.
	Plurals Shared[map[string]PluralRules] = "plurals"
	// Weeks is by region, with "001" for the rest of the world.
	Weeks Shared[map[string]Week] = "weeks"
	Zones Shared[ZoneTable]       = "zones"

	Numbers    Local[NumberTable]         = "numbers"
	Currencies Local[map[string]Currency] = "currencies"
	// Units is by width.
	Units     Local[map[string]UnitTable] = "units"
	Dates     Local[DateTable]            = "dates"
	ZoneNames Local[ZoneNameTable]        = "zone-names"
	Names     Local[NameTable]            = "names"
	Phrases   Local[PhraseTable]          = "phrases"
)

// Get returns the table.
func (s Shared[T]) Get() T { return load[T](string(s)) }

// For returns the table of a locale that Locales gave.
func (l Local[T]) For(locale string) T {
	// A regional table that equals its language's is left out.
	return load[T](locale+"/"+string(l), Language(locale)+"/"+string(l))
}

// Language returns the first subtag of a locale.
func Language(locale string) string {
	language, _, _ := strings.Cut(locale, "-")
	return language
}

// load decodes the first of the named files that exists.
func load[T any](names ...string) T {
	if table, ok := decoded.Load(names[0]); ok {
		return table.(T)
	}
	reader, err := files()
	if err != nil {
		panic(err)
	}
	for _, name := range names {
		var data []byte
		if data, err = fs.ReadFile(reader, name+".json"); err != nil {
			continue
		}
		var table T
		if err = json.Unmarshal(data, &table); err != nil {
			break
		}
		decoded.Store(names[0], table)
		return table
	}
	panic(err)
}

// Package cldr holds what Intl knows about languages, regions and time zones.
//
// The tables are derived from the Unicode Consortium's Common Locale Data
// Repository, under the licence in this folder. "make cldr" regenerates them.
// Each is decoded when it is first asked for, and must not be changed.
package cldr

import (
	"archive/zip"
	_ "embed"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

// archive has an inner archive for each locale, so that a process lists only the tables of the locales that it uses.
// An inner archive's comment names the parent locale, which has the tables that it leaves out.
//
//go:embed tables.zip
var archive string

var parts = sync.OnceValues(func() (*zip.Reader, error) {
	return zip.NewReader(strings.NewReader(archive), int64(len(archive)))
})

const (
	// SharedPart is the inner archive with the tables that are the same for every locale.
	SharedPart = "shared"
	// Changes is the comment of a table that has only what differs from the parent's, and is decoded over it.
	Changes = "changes"
)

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
func (s Shared[T]) Get() T { return load[T](SharedPart, string(s)) }

// For returns the table of a locale that Locales gave.
func (l Local[T]) For(locale string) T { return load[T](locale, string(l)) }

// Language returns the first subtag of a locale.
func Language(locale string) string {
	language, _, _ := strings.Cut(locale, "-")
	return language
}

func load[T any](part, name string) T {
	key := [2]string{part, name}
	if table, ok := decoded.Load(key); ok {
		return table.(T)
	}
	var table T
	if err := decode(part, name, &table); err != nil {
		panic(err)
	}
	decoded.Store(key, table)
	return table
}

func decode(part, name string, table any) error {
	outer, err := parts()
	if err != nil {
		return err
	}
	stored := find(outer, part)
	if stored == nil {
		return fmt.Errorf("there are no tables for %q", part)
	}
	start, err := stored.DataOffset()
	if err != nil {
		return err
	}
	size := int64(stored.CompressedSize64)
	inner, err := zip.NewReader(io.NewSectionReader(strings.NewReader(archive), start, size), size)
	if err != nil {
		return err
	}
	file := find(inner, name)
	if file == nil || file.Comment == Changes {
		if err := decode(inner.Comment, name, table); err != nil || file == nil {
			return err
		}
	}
	text, err := file.Open()
	if err != nil {
		return err
	}
	defer text.Close()
	data := make([]byte, file.UncompressedSize64)
	if _, err := io.ReadFull(text, data); err != nil {
		return err
	}
	return json.Unmarshal(data, table)
}

// find spares a reader's Open from indexing every name.
func find(reader *zip.Reader, name string) *zip.File {
	for _, file := range reader.File {
		if file.Name == name {
			return file
		}
	}
	return nil
}

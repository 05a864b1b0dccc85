package intl_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	os.Exit(m.Run())
}

func TestProbes(t *testing.T) { jstest.Probes(t, "testdata/probes.js") }

// TestGrid holds each row of testdata/grid.js against a digest of Bun's answer. See testdata/record.js.
func TestGrid(t *testing.T) {
	data, err := os.ReadFile("testdata/grid.recorded.json")
	if err != nil {
		t.Fatal(err)
	}
	var recorded map[string]string
	if err := json.Unmarshal(data, &recorded); err != nil {
		t.Fatal(err)
	}
	for _, locale := range cldr.Locales.Get() {
		if locale != "" && recorded[locale] == "" {
			t.Fatalf("%s has tables but no recorded answers", locale)
		}
	}
	p := jstest.Load(t, "testdata/checks.js")
	var rowsOf func(string) ([]string, error)
	if err := p.Realm.VM.ExportTo(p.Exports.Get("rows"), &rowsOf); err != nil {
		t.Fatal(err)
	}
	for locale, marks := range recorded {
		t.Run(locale, func(t *testing.T) {
			rows, err := rowsOf(locale)
			if err != nil || len(rows) != len(marks) {
				t.Fatalf("got %d rows and error %v, want %d rows", len(rows), err, len(marks))
			}
			for i, row := range rows {
				sum := sha256.Sum256([]byte(row))
				if marks[i] != '.' && marks[i] != base64.StdEncoding.EncodeToString(sum[:])[0] {
					t.Errorf("Bun has another answer than %s", row)
				}
			}
		})
	}
}

func TestWhatIsUnsupportedThrowsAndIsNamed(t *testing.T) {
	p := jstest.Load(t, "testdata/checks.js")
	for probe, want := range map[string]string{
		"language":        `unsupported locale "ar-EG": use one of bg, ca, cs, da, de, el, en,`,
		"unknown":         `unsupported locale "xx", "yy"`,
		"script":          `unsupported locale "hi-Latn"`,
		"collator":        `unsupported locale "tlh"`,
		"calendar":        `unsupported calendar "hebrew"`,
		"calendarKeyword": `unsupported calendar "japanese"`,
		"isoNames":        `unsupported calendar "iso8601" with these options`,
		"digits":          `unsupported numberingSystem "arab"`,
		"collation":       `unsupported collation "emoji"`,
		"zone":            `invalid time zone: "Berlin"`,
		"words":           `unsupported granularity "word"`,
		"value":           `month must be "2-digit" or "numeric" or "narrow" or "short" or "long", not "full"`,
	} {
		var got string
		if err := json.Unmarshal([]byte(p.Call(t, probe)), &got); err != nil || !strings.HasPrefix(got, "RangeError: "+want) {
			t.Errorf("%s: got %q, %v; want a RangeError with %q", probe, got, err, want)
		}
	}
}

func TestDefaultZoneIsTheHosts(t *testing.T) {
	kolkata, err := time.LoadLocation("Asia/Kolkata")
	if err != nil {
		t.Fatal(err)
	}
	time.Local = kolkata
	defer func() { time.Local = time.UTC }()
	const want = `["Asia/Kolkata","1/1/1970, 5:30:00 AM India Standard Time","05:30:00 GMT+0530 (India Standard Time)"]`
	if got := jstest.Load(t, "testdata/checks.js").Call(t, "localZone"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryZoneWorks(t *testing.T) {
	if got := jstest.Load(t, "testdata/checks.js").Call(t, "zonesThatFail"); got != "[]" {
		t.Error(got)
	}
}

func TestListPatternsAreOnlySeparators(t *testing.T) {
	for _, locale := range cldr.Locales.Get() {
		if locale == "" {
			continue
		}
		for name, list := range cldr.Phrases.For(locale).Lists {
			for _, pattern := range []string{list.Pair, list.Start, list.Middle, list.End} {
				if !strings.HasPrefix(pattern, "{0}") || !strings.HasSuffix(pattern, "{1}") {
					t.Errorf("%s, %s: ListFormat cannot use %q", locale, name, pattern)
				}
			}
		}
	}
}

func BenchmarkTenThousand(b *testing.B) {
	p := jstest.Load(b, "testdata/checks.js")
	for _, name := range []string{"formatNumbers", "formatDates", "sortWords", "sortWordsWithOptions"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				p.Call(b, name)
			}
		})
	}
}

// BenchmarkFirstUse formats a price and a date in a process that has read no table yet. Run it with -benchtime 1x, one locale at a time.
func BenchmarkFirstUse(b *testing.B) {
	for _, locale := range []string{"en", "de", "en-GB", "en-CH"} {
		b.Run(locale, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				tables := cmp.Or(cldr.Locales.Get()[locale], "en")
				cldr.Numbers.For(tables)
				cldr.Currencies.For(tables)
				cldr.Dates.For(tables)
			}
		})
	}
}

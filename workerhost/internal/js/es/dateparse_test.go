package es

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestParseDateReadsWhatDatePrints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		offset := rapid.IntRange(-14*60, 14*60).Draw(t, "offset")
		moment := time.Unix(rapid.Int64Range(-3e10, 2e11).Draw(t, "seconds"), 0).In(time.FixedZone("", offset*60))
		for _, layout := range []string{time.RFC3339, time.RFC1123Z, "Mon Jan 02 2006 15:04:05 GMT-0700 (Zone)", "1/2/2006, 3:04:05 PM -07:00"} {
			if text := moment.Format(layout); parseDate(text) != float64(moment.UnixMilli()) {
				t.Fatalf("parseDate(%q) = %v, want %d", text, parseDate(text), moment.UnixMilli())
			}
		}
	})
}

func FuzzParseDate(f *testing.F) {
	f.Add("2026-03-05T14:07:09.123+01:00")
	f.Add("14:07.")
	f.Add("Thu, 5 Mar 26 2:07:09.5 pm GMT-3:30 (a (b))")
	f.Fuzz(func(t *testing.T, text string) {
		if ms := parseDate(text); !math.IsNaN(ms) && (ms != math.Trunc(ms) || math.Abs(ms) > maxTime) {
			t.Errorf("parseDate(%q) = %v, which is no time value", text, ms)
		}
	})
}

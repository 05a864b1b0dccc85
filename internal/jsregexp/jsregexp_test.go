package jsregexp

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func units(text string) []uint16 { return utf16.Encode([]rune(text)) }

func find(t interface{ Fatal(...any) }, source, text string) ([]int32, error) {
	program, err := Compile(units(source), 0)
	if err != nil {
		t.Fatal(err)
	}
	return new(Matcher[byte]).Find(program, []byte(text), 0, false)
}

// Where no loop can have an empty round, Go's regexp finds the same match.
func TestAgreesWithGo(t *testing.T) {
	term := `(?:[abc.]|\[\^?ab?\]|\\w|\((?:a\|bc|b\+c\?|ab\|a)\))(?:[*+?]\??|\{2\}|\{1,2\}\??)?`
	sources := rapid.StringMatching(`\^?(?:` + term + `){1,4}\$?(?:\|` + term + `)?`)
	rapid.Check(t, func(t *rapid.T) {
		source, text := sources.Draw(t, "source"), rapid.StringMatching(`[abc ]{0,12}`).Draw(t, "text")
		want := regexp.MustCompile(source).FindStringIndex(text)
		got, err := find(t, source, text)
		if err != nil || (got == nil) != (want == nil) || got != nil && (int(got[0]) != want[0] || int(got[1]) != want[1]) {
			t.Fatalf("got %v, %v, want %v", got, err, want)
		}
	})
}

func TestLimits(t *testing.T) {
	if _, err := find(t, "(?:){2000000000}", ""); !errors.Is(err, ErrTooDeep) {
		t.Errorf("a huge count: got %v, want ErrTooDeep", err)
	}
	if _, err := Compile(units(strings.Repeat("(", 1e5)), 0); err == nil || !strings.Contains(err.Error(), "nested") {
		t.Errorf("deep nesting: got %v", err)
	}
	if found, err := find(t, `^"(?:[^"\\]|\\.)*"$`, `"`+strings.Repeat("a", 1<<20)+`"`); found == nil {
		t.Errorf("a string of 1 MiB did not match: %v", err)
	}
}

func TestCasedCharsAreComplete(t *testing.T) {
	for char := range rune(unicode.MaxRune) {
		if unicode.SimpleFold(char) == char {
			continue
		}
		if _, listed := slices.BinarySearch(casedChars(), char); !listed {
			t.Errorf("%U is missing", char)
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add(`(?<a>x|[^\d-z]+?)\k<a>(?<!\1b){1,2}`, uint8(IgnoreCase), "xx")
	f.Add(`[\p{L}--[\q{ab|}\u{1F527}]]*(?i:\cJ)`, uint8(UnicodeSets), "a🔧\n")
	f.Fuzz(func(t *testing.T, source string, flags uint8, text string) {
		program, err := Compile(units(source), Flags(flags))
		if err != nil || len(source) > 48 || len(text) > 8 {
			return // backtracking can take exponential time
		}
		wide := units(text)
		edges, _ := new(Matcher[uint16]).Find(program, wide, 0, false)
		for group := range slices.Chunk(edges, 2) {
			if group[0] > group[1] || int(group[1]) > len(wide) || (group[0] < 0) != (group[1] < 0) {
				t.Fatalf("groups at %v in a text of %d", edges, len(wide))
			}
		}
	})
}

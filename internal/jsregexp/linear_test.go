package jsregexp

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestLinearAgreesWithBacktracking(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Fields(`a b . \d \s \W [^a] [] [^] 😀 \ud83d \p{L} ( ) (?: (?i: (a|) (b*) | * + ? *? {2} {0,2} {1,} ^ $ \b`))
	units := rapid.SampledFrom([]uint16{'a', 'b', 'A', '1', ' ', '\n', 'ä', 0xD83D, 0xDE00})
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			pattern := strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "pattern"), "")
			source, flags := utf16.Encode([]rune(pattern)), rapid.SampledFrom([]Flags{0, Unicode}).Draw(t, "flags")
			program, err := Compile(source, flags)
			if err != nil {
				continue
			}
			linear := CompileLinear(source, flags)
			if linear == nil {
				continue
			}
			text := rapid.SliceOfN(units, 0, 5).Draw(t, "text")
			want, _ := new(Matcher[uint16]).Find(program, text, 0, false)
			if got, _ := MatchLinear(linear, text, func(int, int) bool { return true }); got != (want != nil) {
				t.Fatalf("/%s/%s on %x: got %v", pattern, flags, text, got)
			}
		}
	})
}

func TestAMeterEndsAMatch(t *testing.T) {
	text := []byte(strings.Repeat("a", 5000) + "!")
	for _, pattern := range []string{`^(a+)+$`, `a.*b`, `(?=(a*))\1b`, `(?<!(a|a)*b)c|(?:){999999999}b`} {
		program, err := Compile(utf16.Encode([]rune(pattern)), 0)
		if err != nil {
			t.Fatal(err)
		}
		spent := 0
		matcher := Matcher[byte]{Meter: func(steps, _ int) bool { spent += steps; return spent < 100_000 }}
		if _, err := matcher.Find(program, text, 0, false); !errors.Is(err, ErrStopped) || spent > 200_000 {
			t.Errorf("%s: %v after %d steps", pattern, err, spent)
		}
	}
}

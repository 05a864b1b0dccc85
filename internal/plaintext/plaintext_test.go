package plaintext

import (
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestEscapes(t *testing.T) {
	const text = "ä\x1b[2J\r\n\t\u009b\u202e\xff"
	if got, want := Line(text), `ä\u001b[2J\u000d\n\u0009\u009b\u202e`+"\ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := Block(text), `ä\u001b[2J\u000d`+"\n\t"+`\u009b\u202e`+"\ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRevealShowsWhatIsInvisible(t *testing.T) {
	if got, want := Reveal("ä🔧\u200b\u3164\ufe0f\U000E0041\x1b\n"), `ä🔧\u200b\u3164\ufe0f\udb40\udc41\u001b`+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCut(t *testing.T) {
	length := func(s string) int { return len(utf16.Encode([]rune(s))) }
	rapid.Check(t, func(t *rapid.T) {
		text, limit := rapid.StringOf(rapid.RuneFrom([]rune("aä€🔧"))).Draw(t, "text"), rapid.IntRange(1, 20).Draw(t, "limit")
		got := Cut(text, limit)
		kept, wasCut := strings.CutSuffix(got, "…")
		if wasCut != (length(text) > limit) || length(got) > limit || !strings.HasPrefix(text, kept) || wasCut && length(got) < limit-1 {
			t.Fatalf("got %q", got)
		}
	})
}

package access

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func masksOf(secret string) masks { return masks{newMask(map[string]string{"key": secret})} }

func inJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func eachRune(text string, spell func(rune) string) (out string) {
	for _, r := range text {
		out += spell(r)
	}
	return out
}

var spellings = map[string]func(string) string{
	"as it is":    func(s string) string { return s },
	"query":       url.QueryEscape,
	"query twice": func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
	"path":        url.PathEscape,
	"every byte":  func(s string) string { return "%" + strings.ReplaceAll(fmt.Sprintf("% x", s), " ", "%") },
	"JSON":        inJSON,
	"JSON twice":  func(s string) string { return inJSON(inJSON(s)) },
	"PHP's JSON":  func(s string) string { return strings.ReplaceAll(inJSON(s), "/", `\/`) },
	"JSON in ASCII": func(s string) string {
		return eachRune(s, func(r rune) (out string) {
			for _, unit := range utf16.AppendRune(nil, r) {
				out += fmt.Sprintf(`\u%04X`, unit)
			}
			return out
		})
	},
	"HTML":            html.EscapeString,
	"HTML in hex":     func(s string) string { return eachRune(s, func(r rune) string { return fmt.Sprintf("&#x%X;", r) }) },
	"Latin-1":         fromBytes,
	"hex":             func(s string) string { return strings.ToUpper(hex.EncodeToString([]byte(s))) },
	"base64":          func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
	"base64url":       func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
	"base64 in a URL": func(s string) string { return url.QueryEscape(base64.StdEncoding.EncodeToString([]byte(s))) },
}

var secrets = rapid.Custom(func(t *rapid.T) string {
	return "k" + rapid.StringOfN(rapid.RuneFrom([]rune(`abXY019 /+=%&<>"'\_-.;#ä€🔧`)), 7, 30, -1).Draw(t, "middle") + "z"
})

func TestEverySpellingIsMaskedWhereverTheChunksEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := secrets.Draw(t, "secret")
		padding := strings.Repeat("~", rapid.IntRange(0, 3000).Draw(t, "padding"))
		size := rapid.IntRange(1, 100).Draw(t, "chunk size")
		masks := masksOf(secret)
		for name, spell := range spellings {
			text := []byte("(" + spell(secret) + ")" + padding + "\n(" + spell(secret) + ")")
			var got []byte
			stream := masks.stream()
			for ; len(text) > size; text = text[size:] {
				got = append(got, stream.next(text[:size], false)...)
			}
			got = append(got, stream.next(text, true)...)
			if shown := "(" + Placeholder("key") + ")"; string(got) != shown+padding+"\n"+shown {
				t.Fatalf("%s: %s became %s", name, spell(secret), strings.ReplaceAll(string(got), "~", ""))
			}
		}
	})
}

func TestASecretInsideLongerBase64IsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := secrets.Draw(t, "secret")
		text := rapid.StringN(0, 9, -1).Draw(t, "before") + secret + rapid.StringN(0, 9, -1).Draw(t, "after")
		encoded := base64.StdEncoding.EncodeToString([]byte(text))
		masked := masksOf(secret).text(encoded)
		if left := len(masked) - len(Placeholder("key")); !strings.Contains(masked, Placeholder("key")) || len(encoded)-left < len(secret)*4/3-2 {
			t.Fatalf("%s became %s", encoded, masked)
		}
	})
}

func TestMaskingLeavesOtherTextAlone(t *testing.T) {
	for secret, text := range map[string]string{
		"s3cr3t-Value_91": `s3cr3t-Value_9 %73 \u0073 &#115; &amp % \ & + ` + "\xff\x00",
		"abc":             "ABC YWJj 616263", // these could be chance
	} {
		if got := masksOf(secret).text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestABackslashBeforeASecretStays(t *testing.T) {
	if got := masksOf("s3cr3t-Value_91").text(`C:\s3cr3t-Value_91`); got != `C:\`+Placeholder("key") {
		t.Error(got)
	}
}

func TestWhatIsHeldBackSaysNothingOfTheSecret(t *testing.T) {
	passed := func(guess string) int {
		return len(masksOf("s3cr3t-Value_91").stream().next([]byte(strings.Repeat(".", 5000)+guess), false))
	}
	if right, wrong := passed("s3cr"), passed("s3cx"); right != wrong {
		t.Errorf("%d bytes passed after a right guess, and %d after a wrong one", right, wrong)
	}
	if got := masksOf("s3cr3t-Value_91").stream().next([]byte("data: 1\n\ndata"), false); string(got) != "data: 1\n\n" {
		t.Errorf("whole lines must pass at once, and %q did", got)
	}
}

func FuzzMask(f *testing.F) {
	f.Add("s3cr3t/Value", []byte(`s3cr3t\/Value %2573 \ud83d\udd27 &#x73;`), 3)
	f.Fuzz(func(t *testing.T, secret string, text []byte, cut int) {
		if secret == "" || len(secret) > 24 || cut < 0 || cut > len(text) {
			return
		}
		masks := masksOf(secret)
		stream := masks.stream()
		if got, want := append(stream.next(text[:cut], false), stream.next(text[cut:], true)...), masks.text(string(text)); string(got) != want {
			t.Fatalf("in two chunks %q, and whole %q", got, want)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	text := bytes.Repeat([]byte(`{"sku":"EM-6-3F","name":"end mill, 6 mm","stock":17,"url":"https:\/\/example.com\/a%20b"},`), 10_000)
	masks := masksOf("s3cr3t-Value_91-0123456789abcdef")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		masks.stream().next(text, true)
	}
}

func TestBase64InLinesIsMasked(t *testing.T) {
	const value = "s3cr3t-Value_91"
	ms := masks{newMask(map[string]string{"key": value})}
	for _, lineEnd := range []string{"\n", "\r\n", `\n`, `\r\n`} {
		for before := 25; before < 50; before++ {
			encoded := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("x", before) + value + strings.Repeat("y", 20)))
			stream := ms.stream()
			got := string(stream.next([]byte(encoded[:60]+lineEnd), false)) + string(stream.next([]byte(encoded[60:]+lineEnd), true))
			if !strings.Contains(got, Placeholder("key")) {
				t.Errorf("after %d bytes, got %q", before, got)
			}
		}
	}
	event := "data: " + strings.Repeat("A", 80) + "\n\n"
	if got := string(ms.stream().next([]byte(event), false)); got != event {
		t.Errorf("of a whole event, got %q", got)
	}
}

package compile

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// Each … stands for enough spaces to make the literal around it a large one.
func FuzzFindLiterals(f *testing.F) {
	for _, seed := range []string{"x = [1, …'a\\x41', {b: !0, 2: -.5},];", "f(`…\n`, \"…\") ", `{"a": […], "b": "…"}`, "x = [[…], y, {a: …1}];"} {
		f.Add([]byte(seed), false)
		f.Add([]byte(seed), true)
	}
	f.Fuzz(func(t *testing.T, seed []byte, isJSON bool) {
		source := bytes.Replace(seed, []byte("…"), bytes.Repeat([]byte(" "), minLiteral), 3)
		done := 0
		for _, l := range findLiterals(source, isJSON) {
			if l.start < done || l.end-l.start < minLiteral || l.end > len(source) {
				t.Fatalf("a literal spans %d to %d, after %d", l.start, l.end, done)
			}
			if !jsontext.Value(l.json).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
				t.Fatalf("the literal at %d is not JSON: %q", l.start, bytes.Join(bytes.Fields(l.json), []byte(" ")))
			}
			done = l.end
		}
	})
}

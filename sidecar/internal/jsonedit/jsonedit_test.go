package jsonedit_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"github.com/pluginhost/pluginhost/sidecar/internal/jsonedit"
)

func TestEditsKeepTheAuthorsLayout(t *testing.T) {
	const before = `{
  "z" : 1.50,   "é": "\u00e9",

  "old": 1,
  "list": [
    {"id": "a"},
    {
      "id": "b"
    }
  ],
  "old": 2,
  "none": {}
}
`
	const after = `{
  "z" : 1.50,   "é": "\u00e9",

  "list": [
    {
      "id": "b",
      "kind": ["x", "y"]
    },
    {
      "id": "c",
      "in": { "type": "number" }
    }
  ],
  "none": {
    "tools": [
      { "id": "d" }
    ]
  }
}
`
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	for name, save := range map[string]func(string) string{
		"plain":            func(text string) string { return text },
		"BOM and CRLF":     func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"tabs":             strings.NewReplacer("  ", "\t").Replace,
		"four spaces":      strings.NewReplacer("  ", "    ").Replace,
		"no final newline": strings.TrimSpace,
		"UTF-16 LE":        utf16(unicode.LittleEndian),
		"UTF-16 BE":        utf16(unicode.BigEndian),
	} {
		d := jsonedit.Open([]byte(save(before)))
		d.Delete("old")
		d.Delete("list", 0)
		d.Set([]byte(`["x","y"]`), "list", 0, "kind")
		d.Set([]byte(`{"id":"c","in":{"type":"number"}}`), "list", 1)
		d.Set([]byte(`{"id":"d"}`), "none", "tools", 0)
		if got := string(d.Bytes()); got != save(after) {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func FuzzEdits(f *testing.F) {
	for _, seed := range []string{`{}`, `[1]`, `{"a":{"b":1,"b":[]},"":2}`, " {\r\n\t\"a\": null\r\n}", `{"a":[ ]}`} {
		f.Add(seed, `{"x":[1,{"y":"\n"}]}`)
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		d, want := jsonedit.Open([]byte(text)), jsontext.Value(value)
		if d == nil || want.Compact() != nil {
			return
		}
		d.Set(want, "a", "b", 0)
		got := jsonedit.Open(d.Bytes()).Get("a", "b", 0)
		if got.Compact() != nil || string(got) != string(want) {
			t.Fatalf("set %s, and got %s", want, got)
		}
		d.Delete("a", "b")
		if left := jsonedit.Open(d.Bytes()).Get("a", "b"); left != nil {
			t.Fatalf("%s is left", left)
		}
	})
}

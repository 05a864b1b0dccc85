package js_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pluginhost/pluginhost/workerhost/internal/compile"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

// Each entry must answer the same with its literals too small to be lifted, and with them padded.
func TestLargeLiteralsKeepTheirMeaning(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/tables.txtar")
	if err != nil {
		t.Fatal(err)
	}
	small, large := realTempDir(t), realTempDir(t)
	for dir, padding := range map[string]string{small: "", large: strings.Repeat(" ", 40_000)} {
		for _, file := range archive.Files {
			if err := os.WriteFile(filepath.Join(dir, file.Name), []byte(strings.ReplaceAll(string(file.Data), "…", padding)), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	for entry, want := range map[string]int{"plain.js": 4, "strings.js": 2, "typed.ts": 1, "imports.js": 2, "unsure.js": 1, "text.js": 1, "quoted.js": 0} {
		t.Run(entry, func(t *testing.T) {
			bundle, err := compile.Build(compile.Request{Dir: large, Entry: entry})
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.Count(bundle.Code, "__sidecarTable("); got != want {
				t.Errorf("%d literals were lifted, want %d", got, want)
			}
			answer := func(dir string) string {
				return strings.ReplaceAll(jstest.Load(t, filepath.Join(dir, entry)).Call(t, "run"), " ", "")
			}
			if got, want := answer(large), answer(small); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}

	if got := thrownBy(jstest.Load(t, filepath.Join(large, "plain.js")), "fail"); got.Line != 9 || got.Column != 40_052 {
		t.Errorf("an error after a literal is at %d:%d", got.Line, got.Column)
	}
	_, err = compile.Build(compile.Request{Dir: large, Entry: "broken.js"})
	if err == nil || !strings.Contains(err.Error(), "broken.json:2") {
		t.Errorf("a mistake in a large JSON file gave: %v", err)
	}
}

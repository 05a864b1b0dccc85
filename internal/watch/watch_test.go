package watch

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func save(t *testing.T, path string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(time.Now().String()), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestPollStandsInForFileEvents(t *testing.T) {
	w, dir := New(), t.TempDir()
	w.Close()
	w.notifier = nil
	save(t, filepath.Join(dir, "a/lib/index.js"))
	w.Source("a", filepath.Join(dir, "a"))
	w.Inputs("a", "table.csv")
	w.File("a", filepath.Join(dir, "config/a.json"))
	w.Source("absent", filepath.Join(dir, "absent"))
	for name, want := range map[string]string{
		"a/lib/index.js": "a", "a/lib/new.ts": "a", "a/table.csv": "a", "config/a.json": "a", "absent/plugin.json": "absent",
		"a/build.log": "", "a/lib/.index.js.swp": "", "config/b.json": "",
	} {
		save(t, filepath.Join(dir, name))
		var noted string
		w.compare(func(key, _ string) { noted = key })
		if noted != want {
			t.Errorf("saving %s noted %q", name, noted)
		}
	}
}

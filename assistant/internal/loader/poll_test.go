package loader

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestPollStandsInForFileEvents(t *testing.T) {
	w := newWatcher(Files{DataDir: t.TempDir()})
	w.close()
	w.notifier = nil
	save := func(name, content string) {
		path := filepath.Join(w.files.Root(), name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	save("com.a/lib/index.js", "1")
	w.watchPlugin("com.a")
	w.watchPlugin("com.absent")
	for name, want := range map[string]string{
		"com.a/lib/index.js": "com.a", "config/com.a.json": "com.a", "com.absent/plugin.json": "com.absent", enabledFile: onlyList,
	} {
		save(name, "changed")
		var noted []string
		w.compare(func(id string) { noted = append(noted, id) })
		if !slices.Equal(noted, []string{want}) {
			t.Errorf("saving %s noted %q", name, noted)
		}
	}
}

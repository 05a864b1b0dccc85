package watch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func save(t testing.TB, path string) {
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

func TestForgettingAFoldersOldNameLeavesItsNewOneWatched(t *testing.T) {
	w, dir := New(), t.TempDir()
	defer w.Close()
	save(t, filepath.Join(dir, "old/lib/index.js"))
	w.Source("old", filepath.Join(dir, "old"))
	reports := make(chan map[string]string, 100)
	go w.Follow(t.Context(), func(changed map[string]string) { reports <- changed })
	await := func(key, name string) {
		t.Helper()
		for limit := time.After(time.Minute); ; {
			select {
			case changed := <-reports:
				if path, found := changed[key]; found && strings.HasSuffix(path, name) {
					return
				}
			case <-limit:
				t.Fatalf("no change of %s was reported", key)
			}
		}
	}
	if err := os.Rename(filepath.Join(dir, "old"), filepath.Join(dir, "new")); err != nil {
		t.Fatal(err)
	}
	await("old", "")
	w.Source("new", filepath.Join(dir, "new"))
	w.Forget("old")
	save(t, filepath.Join(dir, "new/lib/added.js"))
	await("new", "added.js")
}

func TestMotion(t *testing.T) {
	for name, c := range map[string]struct {
		files  string
		waited time.Duration
		moving bool
	}{
		"a save":                     {"index.js .index.js.swp index.js~ build.log", 0, false},
		"logs":                       {"1.log 2.log 3.log 4.log 5.log", 0, false},
		"a copy":                     {"a b/a b/b c/a c/b", 0, true},
		"steady output":              {"a b/a b/b c/a c/b", longestMotion, false},
		"an install":                 {"node_modules/p/a node_modules/p/b node_modules/p/c node_modules/.pnpm/a node_modules/.pnpm/b", longestMotion, true},
		"a checkout":                 {".git/index.lock", 0, true},
		"a checkout further up":      {"../.git/index.lock", 0, true},
		"another repository's":       {".git/HEAD ../.git/index.lock", 0, false},
		"a checkout that never ends": {".git/index.lock", 2 * longestInstall, false},
	} {
		dir := filepath.Join(t.TempDir(), "plugin")
		if err := os.Mkdir(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		// On a busy machine the files may be old by the time that they are looked at.
		for {
			began := time.Now()
			for file := range strings.FieldsSeq(c.files) {
				save(t, filepath.Join(dir, file))
			}
			moving := inMotion(dir, c.waited)
			if time.Since(began) < motionWindow {
				if moving != c.moving {
					t.Errorf("%s: in motion is %v", name, moving)
				}
				break
			}
		}
	}
}

func TestChanged(t *testing.T) {
	dir, inputs := t.TempDir(), []string{"index.js", "lib/a.js"}
	for name, want := range map[string]bool{"index.js": true, "lib/a.js": true, "lib/a.ts": true, "build.log": false} {
		for _, input := range inputs {
			save(t, filepath.Join(dir, input))
		}
		time.Sleep(2 * clockLag)
		since := time.Now()
		save(t, filepath.Join(dir, name))
		if Changed(dir, inputs, since) != want {
			t.Errorf("after saving %s, Changed is %v", name, !want)
		}
	}
}

// BenchmarkStill is what a save pays for a node_modules of 10,000 files.
func BenchmarkStill(b *testing.B) {
	dir := b.TempDir()
	for i := range 10_000 {
		save(b, filepath.Join(dir, "node_modules", fmt.Sprint(i/10), fmt.Sprint(i)))
	}
	AwaitStill(b.Context(), dir)
	for b.Loop() {
		AwaitStill(b.Context(), dir)
	}
}

func TestPackagesArePolledLessOften(t *testing.T) {
	w, dir := New(), t.TempDir()
	w.Close()
	w.notifier = nil
	save(t, filepath.Join(dir, "node_modules/p/index.js"))
	w.Source("a", dir)
	w.Inputs("a", "node_modules/p/index.js")
	save(t, filepath.Join(dir, "node_modules/p/more.js"))
	for poll := 1; poll <= pollsPerPackagePoll; poll++ {
		noted := false
		w.compare(func(_, _ string) { noted = true })
		if noted != (poll == pollsPerPackagePoll) {
			t.Errorf("poll %d noted a change: %v", poll, noted)
		}
	}
}

package inventory_test

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/inventory"
)

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func write(name, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644))
}

// setUp makes a folder "plugin" in a new working directory.
func setUp(t testing.TB) inventory.Scope {
	root, err := filepath.EvalSymlinks(t.TempDir())
	t.Chdir(root)
	check(t, err, write("outside/secret", "secret"), write("plugin/data/a.txt", "old"), write("plugin/.env", "secret"), write("plugin/state/token", "secret"),
		write("plugin/.build/b.txt", "built"), write("plugin/data/Thumbs.db", ""), write("plugin/large", ""), os.Truncate("plugin/large", inventory.MaxFileSize+1),
		os.Symlink("data", "plugin/alias"), os.Symlink("..", "plugin/data/up"), os.Symlink("../outside", "plugin/out"), os.Symlink(".env", "plugin/env"),
		os.Symlink("state", "plugin/own"), os.Symlink("loop", "plugin/loop"))
	return inventory.Scope{Dir: filepath.Join(root, "plugin"), CodeFolders: []string{".build"}, Private: []string{"plugin/state", ""}}
}

func take(t testing.TB, scope inventory.Scope, previous *inventory.Inventory) *inventory.Inventory {
	files, err := inventory.Take(t.Context(), scope, previous)
	check(t, err)
	return files
}

// ask gives the answer, or the error's code.
func ask(files *inventory.Inventory, scope inventory.Scope, question string) string {
	verb, name, _ := strings.Cut(question, " ")
	value, data, err := files.Answer(scope.Dir, verb, name)
	if err != nil {
		code, _, _ := strings.Cut(err.Error(), ":")
		return code
	}
	return cmp.Or(string(value), string(data))
}

func TestAnswers(t *testing.T) {
	scope := setUp(t)
	files := take(t, scope, nil)
	for question, want := range map[string]string{
		"read data/a.txt": "old", "read alias/up/alias/a.txt": "old", "read .build/b.txt": "built",
		"read data": "EISDIR", "read data/a.txt/": "ENOTDIR", "read large": "EFBIG", "read data/A.TXT": "ENOENT", "read loop": "ENOENT",
		"read .env": "ENOENT", "read env": "ENOENT", "read state/token": "ENOENT", "read own/token": "ENOENT",
		"read out/secret": "ENOENT", "read ../outside/secret": "ENOENT",
		"stat alias/a.txt": `{"name":"data/a.txt","kind":"file","size":3}`,
		"stat alias":       `{"name":"data","kind":"folder"}`,
		"lstat alias":      `{"name":"data","kind":"link"}`,
		"list alias":       `[{"name":"a.txt","kind":"file"},{"name":"up","kind":"link"}]`,
	} {
		if got := ask(files, scope, question); got != want {
			t.Errorf("%s: got %s, want %s", question, got, want)
		}
	}
}

func TestAChangedFileIsNeverRead(t *testing.T) {
	const file = "plugin/data/a.txt"
	for name, change := range map[string]func() error{
		"longer":  func() error { return write(file, "older") },
		"removed": func() error { return os.Remove(file) },
		"a link":  func() error { return errors.Join(os.Remove(file), os.Symlink("../../outside/secret", file)) },
		"same size and time": func() error {
			info, err := os.Stat(file)
			return errors.Join(err, write(file, "new"), os.Chtimes(file, info.ModTime(), info.ModTime()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			scope := setUp(t)
			before := take(t, scope, nil)
			for before.Entries["data/a.txt"].Stamp == "" {
				time.Sleep(10 * time.Millisecond)
				before = take(t, scope, nil)
			}
			check(t, change(), write("plugin/data/b.txt", "added"))
			if got := ask(before, scope, "read data/a.txt") + " " + ask(before, scope, "stat data/b.txt"); got != "ESTALE ENOENT" {
				t.Errorf("got %s", got)
			}
			check(t, os.Remove("plugin/data/b.txt"))
			if take(t, scope, before).Digest == before.Digest {
				t.Error("the digest did not change")
			}
		})
	}
}

func TestSavingAFileAsItWasChangesNothing(t *testing.T) {
	scope := setUp(t)
	before := take(t, scope, nil)
	check(t, os.Remove("plugin/data/a.txt"), write("plugin/data/a.txt", "old"), write("plugin/state/log", "more"), write("plugin/.swap", ""))
	if ask(before, scope, "read data/a.txt") != "old" || take(t, scope, before).Digest != before.Digest {
		t.Error("it counted as a change")
	}
}

func FuzzAnswer(f *testing.F) {
	scope := setUp(f)
	files := take(f, scope, nil)
	for _, seed := range []string{"data/up/../outside/secret", "/data//a.txt", "alias/../.env", "own/./token", "\x00", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		for _, verb := range []string{"read", "stat", "lstat", "list"} {
			if got := ask(files, scope, verb+" "+name); strings.Contains(got, "secret") || strings.Contains(got, scope.Dir) {
				t.Errorf("%s %q gave %s", verb, name, got)
			}
		}
	})
}

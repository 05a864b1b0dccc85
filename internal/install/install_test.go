package install

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/internal/archive/archivetest"
)

var must = archivetest.Must

// put installs a folder whose record and two files all hold version.
func put(s Store[string], version string) error {
	return s.Change(func(tx Tx[string]) error {
		return tx.Put("p", version, func(dir string) error {
			return errors.Join(
				os.WriteFile(filepath.Join(dir, "a"), []byte(version), 0o644),
				os.Mkdir(filepath.Join(dir, "lib"), 0o755),
				os.WriteFile(filepath.Join(dir, "lib", "b"), []byte(version), 0o644))
		})
	})
}

func remove(s Store[string], id string) (deleted bool, err error) {
	err = s.Change(func(tx Tx[string]) error {
		deleted, err = tx.Remove(id)
		return err
	})
	return deleted, err
}

// wholeVersion returns what is installed, or "" for nothing, and fails on any mixture.
func wholeVersion(t *testing.T, s Store[string]) string {
	t.Helper()
	version, err := s.Get("p")
	if errors.Is(err, ErrNotInstalled) && !exists(s.Dir("p")) {
		return ""
	}
	must(t, err)
	if files := archivetest.Read(t, os.DirFS(s.Dir("p"))); len(files) != 3 || files["a"] != version || files["lib/b"] != version {
		t.Fatalf("the record says %q, and the folder holds %q", version, files)
	}
	return version
}

func TestAFailedUpgradeChangesNothing(t *testing.T) {
	s := Store[string]{Root: t.TempDir()}
	must(t, put(s, "1"))
	full := errors.New("disk full")
	err := s.Change(func(tx Tx[string]) error { return tx.Put("p", "2", func(string) error { return full }) })
	if !errors.Is(err, full) || wholeVersion(t, s) != "1" || exists(filepath.Join(s.workRoot(), "p")) {
		t.Errorf("got %v", err)
	}
}

func TestOtherPeoplesFoldersAreLeftAlone(t *testing.T) {
	elsewhere := Store[string]{Root: t.TempDir()}
	must(t, put(elsewhere, "theirs"))
	for name, want := range map[string]error{"copied in": ErrNotInstalled, "copied over ours": ErrReplaced} {
		s := Store[string]{Root: t.TempDir()}
		if errors.Is(want, ErrReplaced) {
			must(t, errors.Join(put(s, "1"), os.RemoveAll(s.Dir("p"))))
		}
		must(t, os.CopyFS(s.Dir("p"), os.DirFS(elsewhere.Dir("p"))))
		if _, err := s.Get("p"); !errors.Is(err, want) {
			t.Errorf("%s: Get: %v", name, err)
		}
		if err := put(s, "2"); !errors.Is(err, ErrOccupied) {
			t.Errorf("%s: Put: %v", name, err)
		}
		if deleted, err := remove(s, "p"); deleted || err != nil || s.Knows("p") {
			t.Errorf("%s: Remove: %v, %v", name, deleted, err)
		}
		if archivetest.Read(t, os.DirFS(s.Dir("p")))["a"] != "theirs" {
			t.Errorf("%s: the folder was touched", name)
		}
	}
}

func TestIDsCannotNameOtherPlaces(t *testing.T) {
	s := Store[string]{Root: t.TempDir()}
	for _, id := range []string{"", ".", "..", "../x", "a/b", `a\b`, ledgerDir} {
		err := s.Change(func(tx Tx[string]) error { return tx.Put(id, "", func(string) error { return nil }) })
		if deleted, _ := remove(s, id); err == nil || deleted {
			t.Errorf("%q was accepted", id)
		}
	}
}

func TestAnUnreadableRecordIsNeverOverwritten(t *testing.T) {
	for _, content := range []string{`{"version":2,"installs":[]}`, `{}`, `{`} {
		s := Store[string]{Root: t.TempDir()}
		must(t, errors.Join(put(s, "1"), os.WriteFile(s.ledgerPath("p"), []byte(content), 0o644)))
		_, getErr := s.Get("p")
		_, removeErr := remove(s, "p")
		for _, err := range []error{getErr, removeErr, put(s, "2")} {
			if err == nil || !strings.Contains(err.Error(), s.ledgerPath("p")) {
				t.Errorf("%s: %v", content, err)
			}
		}
		if after, _ := os.ReadFile(s.ledgerPath("p")); string(after) != content {
			t.Errorf("%s became %s", content, after)
		}
	}
}

func TestReadersSeeEveryUpgradeWhole(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot exchange folders")
	}
	s := Store[string]{Root: t.TempDir()}
	must(t, put(s, "0"))
	done := make(chan error, 1)
	go func() {
		var err error
		for version := 1; version < 10 && err == nil; version++ {
			err = put(s, strconv.Itoa(version))
		}
		done <- err
	}()
	for last := "0"; len(done) == 0; {
		version, err := s.Get("p")
		if err != nil || version < last {
			t.Errorf("after %s: %q, %v", last, version, err)
			break
		}
		last = version
	}
	must(t, <-done)
}

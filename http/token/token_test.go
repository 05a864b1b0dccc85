package token

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func create(t *testing.T, store *Store, name string, days int) (Info, string) {
	t.Helper()
	info, secret, err := store.Create(name, days, Scope{})
	if err != nil {
		t.Error(err)
	}
	return info, secret
}

func TestAnotherProcessSeesEachChange(t *testing.T) {
	dir := t.TempDir()
	here, there := New(dir), New(dir)
	first, firstSecret := create(t, here, "first", 1)
	if got, err := there.Check(firstSecret); err != nil || got.ID != first.ID {
		t.Fatal(got, err)
	}
	_, secondSecret := create(t, here, "second", 1)
	if infos, _ := there.List(); len(infos) != 2 || infos[0].Name != "second" {
		t.Errorf("not newest first: %v", infos)
	}
	if err := here.Revoke(first.ID); err != nil {
		t.Fatal(err)
	}
	for secret, want := range map[string]error{firstSecret: ErrUnknown, secondSecret: nil, hash(secondSecret): ErrUnknown, "": ErrUnknown} {
		if _, err := there.Check(secret); !errors.Is(err, want) {
			t.Errorf("%q: %v", secret, err)
		}
	}
	content, _ := os.ReadFile(here.path)
	stat, _ := os.Stat(here.path)
	if strings.Contains(string(content), secondSecret[len(secretPrefix):]) || runtime.GOOS != "windows" && stat.Mode().Perm() != 0o600 {
		t.Errorf("mode %v: %s", stat.Mode(), content)
	}
}

func TestExpiry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := New(t.TempDir())
		_, secret := create(t, store, "", 2)
		time.Sleep(48*time.Hour - time.Second)
		if _, err := store.Check(secret); err != nil {
			t.Error(err)
		}
		time.Sleep(time.Second)
		_, err := store.Check(secret)
		if infos, _ := store.List(); !errors.Is(err, ErrUnknown) || len(infos) > 0 {
			t.Error(err, infos)
		}
	})
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() { create(t, New(dir), "", 1) })
	}
	writers.Wait()
	if infos, err := New(dir).List(); len(infos) != 8 {
		t.Error(infos, err)
	}
}

func TestAFileThatCannotBeReadIsKept(t *testing.T) {
	for content, want := range map[string]string{`{"version":2,"tokens":[]}`: "upgrade", `{"version":1,`: "ends too soon"} {
		store := New(t.TempDir())
		if err := os.WriteFile(store.path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		_, _, err := store.Create("", 1, Scope{})
		if after, _ := os.ReadFile(store.path); err == nil || !strings.Contains(err.Error(), want) || string(after) != content {
			t.Errorf("%v, and the file is %s", err, after)
		}
	}
}

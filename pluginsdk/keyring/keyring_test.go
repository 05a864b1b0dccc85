package keyring

import (
	"crypto/ed25519"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func TestRacingFirstUsesAgreeOnOneKey(t *testing.T) {
	dir := t.TempDir()
	keys := make([]ed25519.PrivateKey, 8)
	var racers sync.WaitGroup
	for i := range keys {
		racers.Go(func() {
			var err error
			if keys[i], err = Open(dir).Own(); err != nil {
				t.Error(err)
			}
			if err := Open(dir).Trust("k"+strconv.Itoa(i), Key{byte(i)}); err != nil {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	for _, key := range keys {
		if !key.Equal(keys[0]) {
			t.Fatal("two first uses made different keys")
		}
	}
	if entries, err := Open(dir).Trusted(); err != nil || len(entries) != len(keys) {
		t.Errorf("trusted %d of %d keys: %v", len(entries), len(keys), err)
	}
	if !Public(keys[0]).Verify([]byte("text"), ed25519.Sign(keys[0], []byte("text"))) {
		t.Error("the public half does not verify a signature")
	}
	info, err := os.Stat(Open(dir).ownPath)
	if err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("key file: %v, %v", info, err)
	}
}

func TestTrust(t *testing.T) {
	ring, alice := Open(t.TempDir()), Key{1}
	want := func(err, target error) {
		t.Helper()
		if !errors.Is(err, target) {
			t.Errorf("got %v, want %v", err, target)
		}
	}
	want(ring.Trust("alice", alice), nil)
	want(ring.Trust("alice", alice), nil)
	want(ring.Trust("alice", Key{2}), ErrNameTaken)
	for _, name := range []string{"", "-a", "a\nb", OwnName, strings.Repeat("a", 65)} {
		want(ring.Trust(name, alice), ErrBadName)
	}
	if key, err := ring.Lookup("alice"); key != alice {
		t.Errorf("Lookup = %v, %v", key, err)
	}
	if name, err := ring.NameOf(alice); name != "alice" {
		t.Errorf("NameOf = %q, %v", name, err)
	}
	want(ring.Forget("alice"), nil)
	want(ring.Forget("alice"), ErrUnknown)
	_, err := ring.NameOf(alice)
	want(err, ErrUnknown)
	own, err := ring.Own()
	want(err, nil)
	if name, err := ring.NameOf(Public(own)); name != OwnName {
		t.Errorf("NameOf(own) = %q, %v", name, err)
	}
}

func TestUnusableFilesAreKept(t *testing.T) {
	for _, content := range []string{`{"version":2}`, `{"version":1,"seed":"short","keys":{"a":"short"}}`, `{`, ``} {
		ring := Open(t.TempDir())
		paths := []string{ring.ownPath, ring.trustedPath}
		for _, path := range paths {
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		_, ownErr := ring.Own()
		for i, err := range []error{ownErr, ring.Trust("b", Key{})} {
			if err == nil || !strings.Contains(err.Error(), paths[i]) {
				t.Errorf("%q: the error must name %s: %v", content, paths[i], err)
			}
			if after, _ := os.ReadFile(paths[i]); string(after) != content {
				t.Errorf("%q became %q", content, after)
			}
		}
	}
}

func TestKeyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := Key(rapid.SliceOfN(rapid.Byte(), 32, 32).Draw(t, "key"))
		text := key.String()
		if parsed, err := ParseKey(" " + text + "=\r\n"); parsed != key || len(text) != 43 {
			t.Fatalf("%s came back as %v, %v", text, parsed, err)
		}
		if _, err := ParseKey(text[:rapid.IntRange(0, 42).Draw(t, "cut")]); err == nil {
			t.Fatal("a cut key was accepted")
		}
	})
}

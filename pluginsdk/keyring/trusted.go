package keyring

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// The ring's refusals. Any other error is a fault of its files.
var (
	ErrUnknown   = errors.New("no such trusted key")
	ErrNameTaken = errors.New("another key is trusted under this name")
	ErrBadName   = errors.New("a key's name is 1 to 64 letters, digits or any of . _ - @ +, and starts with a letter or digit")
)

// OwnName is what NameOf calls our own key. No trusted key can have this name.
const OwnName = "this sidecar"

// Entry is one trusted key.
type Entry struct {
	Name string `json:"name"`
	Key  Key    `json:"key"`
}

type trustedFile struct {
	jsonfile.Version1
	Keys map[string]Key `json:"keys"`
}

// Trusted lists the trusted keys, sorted by name.
func (r *Ring) Trusted() ([]Entry, error) {
	var file trustedFile
	if err := jsonfile.Load(r.trustedPath, &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries := make([]Entry, 0, len(file.Keys))
	for _, name := range slices.Sorted(maps.Keys(file.Keys)) {
		entries = append(entries, Entry{name, file.Keys[name]})
	}
	return entries, nil
}

// Lookup returns the key that is trusted under a name, or ErrUnknown.
func (r *Ring) Lookup(name string) (Key, error) {
	entries, err := r.Trusted()
	if err != nil {
		return Key{}, err
	}
	for _, entry := range entries {
		if entry.Name == name {
			return entry.Key, nil
		}
	}
	return Key{}, fmt.Errorf("%w: %q", ErrUnknown, name)
}

// NameOf returns the name that a key is trusted under, or ErrUnknown. Our own
// key is always trusted, as OwnName unless it was given a name.
func (r *Ring) NameOf(key Key) (string, error) {
	entries, err := r.Trusted()
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if entry.Key == key {
			return entry.Name, nil
		}
	}
	own, err := r.loadOwn()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if own != nil && Public(own) == key {
		return OwnName, nil
	}
	return "", fmt.Errorf("%w: %s", ErrUnknown, key)
}

// Trust records a key under a name. Doing so twice is safe, but a name's key
// is never replaced: it must be forgotten first.
func (r *Ring) Trust(name string, key Key) error {
	if !validName(name) {
		return fmt.Errorf("%q: %w", name, ErrBadName)
	}
	return r.update(func(keys map[string]Key) error {
		if old, taken := keys[name]; taken && old != key {
			return fmt.Errorf(`%w: to replace it, first run "sidecar key forget %s"`, ErrNameTaken, name)
		}
		keys[name] = key
		return nil
	})
}

// Forget removes a trusted key, or returns ErrUnknown.
func (r *Ring) Forget(name string) error {
	return r.update(func(keys map[string]Key) error {
		if _, known := keys[name]; !known {
			return fmt.Errorf("%w: %q", ErrUnknown, name)
		}
		delete(keys, name)
		return nil
	})
}

func (r *Ring) update(change func(map[string]Key) error) error {
	return jsonfile.Update(r.trustedPath, 0o600, func(file *trustedFile) error {
		if file.Keys == nil {
			file.Keys = map[string]Key{}
		}
		return change(file.Keys)
	})
}

func validName(name string) bool {
	for i, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && (i == 0 || !strings.ContainsRune("._-@+", r)) {
			return false
		}
	}
	return name != "" && utf8.RuneCountInString(name) <= 64
}

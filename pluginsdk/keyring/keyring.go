// Package keyring keeps the sidecar's own Ed25519 key, and the public keys
// that its user trusts. Several processes may share one ring.
package keyring

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// Ring is the keys of one state directory. It reads its files on every call.
type Ring struct{ ownPath, trustedPath string }

// Open returns the ring of a state directory, and touches no file.
func Open(stateDir string) *Ring {
	dir := filepath.Join(stateDir, "keys")
	return &Ring{ownPath: filepath.Join(dir, "own.json"), trustedPath: filepath.Join(dir, "trusted.json")}
}

type ownFile struct {
	jsonfile.Version1
	Seed string `json:"seed"`
}

// Own returns our private key, and makes it on first use. A damaged key file
// is an error and is never replaced.
func (r *Ring) Own() (ed25519.PrivateKey, error) {
	if key, err := r.loadOwn(); !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	unlock, err := jsonfile.Lock(r.ownPath)
	if err != nil {
		return nil, err
	}
	defer unlock()
	// Another process may have made it while we waited for the lock.
	if key, err := r.loadOwn(); !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	_, key, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	file := ownFile{Seed: base64.RawURLEncoding.EncodeToString(key.Seed())}
	if err := jsonfile.Save(r.ownPath, file, 0o600); err != nil {
		return nil, err
	}
	return key, nil
}

func (r *Ring) loadOwn() (ed25519.PrivateKey, error) {
	const fix = "restore it from a backup, or delete it to get a new key"
	var file ownFile
	err := jsonfile.Load(r.ownPath, &file)
	if _, malformed := errors.AsType[*jsonfile.Error](err); malformed {
		return nil, fmt.Errorf("%s is damaged: %s", r.ownPath, fix) // the parser's message could quote the secret
	}
	if err != nil {
		return nil, err
	}
	seed, err := base64.RawURLEncoding.DecodeString(file.Seed)
	if err != nil || len(seed) != ed25519.SeedSize {
		return nil, fmt.Errorf("%s holds no private key: %s", r.ownPath, fix)
	}
	return ed25519.NewKeyFromSeed(seed), nil
}

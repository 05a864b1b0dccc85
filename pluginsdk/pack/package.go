// Package pack makes, verifies and installs signed packages of worker plugins.
// It never runs a plugin's code.
package pack

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"os"

	"github.com/pluginhost/pluginhost/internal/archive"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
)

// Signer is a key, with the name that it was trusted under at the time.
type Signer struct {
	Name string      `json:"name"`
	Key  keyring.Key `json:"key"`
}

func (s *Signer) String() string { return fmt.Sprintf("%s (%s)", s.Name, s.Key) }

// Package is a plugin's files, checked and hashed. It is not safe for concurrent use.
type Package struct {
	Manifest *pluginsdk.Manifest
	// Digest is "sha256:" and 64 hex digits.
	Digest string
	// Signer is nil for a folder.
	Signer *Signer
	// LeftOut names the devDependencies of a folder that are not among the files.
	LeftOut []string

	files *archive.Tree
}

// ReadArchive reads a package, and accepts it only with a valid signature from a key that ring trusts.
func ReadArchive(file string, ring *keyring.Ring) (*Package, error) {
	data, err := jsonfile.ReadFile(file, archive.MaxPacked)
	if err != nil {
		return nil, err
	}
	return ParseArchive(data, ring)
}

// ParseArchive is ReadArchive for a package's bytes.
func ParseArchive(data []byte, ring *keyring.Ring) (*Package, error) {
	files, err := archive.ReadZip(bytes.NewReader(data), int64(len(data)))
	switch {
	case err != nil:
		return nil, err
	case !files.Has(pluginsdk.ManifestFile) && files.Has("manifest.json"):
		return nil, errors.New("the archive holds a manifest.json and no plugin.json, so it is a browser plugin: upload it to POST /api/plugins/install")
	case !files.Has(pluginsdk.ManifestFile):
		return nil, errors.New("the archive has no plugin.json, at its root or in its one top-level folder")
	case !files.Has(signatureFile):
		return nil, fmt.Errorf(`%w: the archive has no %s, so ask its author for one made with "sidecar plugin pack"`, ErrUnsigned, signatureFile)
	}
	stated, err := files.ReadFile(signatureFile, maxSignatureSize)
	if err != nil {
		return nil, err
	}
	files.Drop(signatureFile)
	key, err := verify(stated, digest(files.Sums()))
	if err != nil {
		return nil, err
	}
	name, err := ring.NameOf(key)
	if errors.Is(err, keyring.ErrUnknown) {
		return nil, fmt.Errorf(`%w: if the author confirms that this key is theirs, run "sidecar key trust NAME %s"`, ErrUntrusted, key)
	} else if err != nil {
		return nil, err
	}
	return newPackage(files, &Signer{name, key})
}

func readManifest(files *archive.Tree) (*pluginsdk.Manifest, error) {
	data, err := files.ReadFile(pluginsdk.ManifestFile, pluginsdk.MaxManifestSize)
	if err != nil {
		return nil, err
	}
	return pluginsdk.ParseManifest(data)
}

func newPackage(files *archive.Tree, signer *Signer) (*Package, error) {
	manifest, err := readManifest(files)
	if err != nil {
		return nil, err
	}
	if entry, _ := archive.CleanName(manifest.Entry); !files.Has(entry) {
		return nil, pluginsdk.Problems{{
			File: pluginsdk.ManifestFile, Field: "entry", Message: fmt.Sprintf("%q is not among the plugin's files", manifest.Entry),
			Suggestion: "build it first, and keep it out of hidden folders",
		}}
	}
	return &Package{Manifest: manifest, Digest: digest(files.Sums()), Signer: signer, files: files}, nil
}

// Inspect runs check on a temporary folder that holds exactly the package's files.
func (p *Package) Inspect(check func(dir string) error) error {
	dir, err := os.MkdirTemp("", "sidecar-package-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := p.files.Extract(dir); err != nil {
		return err
	}
	return check(dir)
}

// Archive returns the signed ZIP. The same files and key give the same bytes.
func (p *Package) Archive(key ed25519.PrivateKey) ([]byte, error) {
	signed, err := sign(p.Digest, key)
	if err != nil {
		return nil, err
	}
	files, err := p.files.With(signatureFile, signed)
	if err != nil {
		return nil, err
	}
	return files.Zip()
}

package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/pluginhost/pluginhost/internal/archive"
	"github.com/pluginhost/pluginhost/internal/install"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// ErrChanged means that an installed plugin's files no longer match its digest.
var ErrChanged = errors.New("its files changed after it was installed, and no longer match the recorded digest")

// Receipt is what is recorded of an installed plugin.
type Receipt struct {
	// Version is the plugin's.
	Version string `json:"pluginVersion"`
	Digest  string `json:"digest"`
	// Signer is nil for a plugin that was installed from a folder.
	Signer *Signer `json:"signer,omitzero"`
	// Files maps each name to the hex SHA-256 of its content.
	Files map[string]string `json:"files"`
}

// CheckFolder fails with ErrChanged if a file in dir was changed, added or
// removed. It returns the manifest that it checked: a second read might differ.
func (r *Receipt) CheckFolder(dir string) (*pluginsdk.Manifest, error) {
	files, err := archive.ReadDir(dir, func(name string, _ fs.FileInfo) bool { return name == install.SerialFile })
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrChanged, err)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		if !files.Has(name) {
			return nil, changed(name, "was removed")
		}
	}
	if err := r.CheckInputs(files.Sums()); err != nil {
		return nil, err
	}
	return readManifest(files)
}

// CheckInputs fails with ErrChanged unless every one of the hashed files is as
// it was installed. Given the hashes of the bytes that a compiler really read,
// it also catches a change that came after CheckFolder.
func (r *Receipt) CheckInputs(sums map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		clean, _ := archive.CleanName(name)
		switch recorded, known := r.Files[clean]; {
		case !known:
			return changed(name, "was added")
		case recorded != sums[name]:
			return changed(name, "was modified")
		}
	}
	return nil
}

func changed(name, how string) error {
	return fmt.Errorf("%w: %q %s; install it again", ErrChanged, name, how)
}

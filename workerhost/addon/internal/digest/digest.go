// Package digest keeps the SHA-256 digest of a folder current, at a cost that
// suits a check before every call.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/pluginhost/pluginhost/workerhost/internal/stamp"
)

const (
	maxEntries = 100_000
	maxBytes   = 2 << 30

	// A folder this large, asked about this often, is worth the kernel's watches.
	watchEntries = 64
	watchSweeps  = 2
)

// Folder is safe for concurrent use.
type Folder struct {
	root    string
	exclude []string

	mu      sync.Mutex
	sum     string           // empty until a scan succeeds
	entries map[string]entry // by path
	links   []string         // the root and symbolic links, which can be redirected from outside
	sweeps  int
	watch   *watch
}

type entry struct {
	stamp stamp.Stamp
	// settled is false if the file changed so shortly before it was read that
	// another change could have left the same stamp.
	settled bool
	content [sha256.Size]byte
}

// New returns the digest of root, without the excluded directories below it.
// Symbolic links are followed.
func New(root string, exclude ...string) *Folder { return &Folder{root: root, exclude: exclude} }

// Sum returns the digest of the folder as it is now. It reads only the files
// whose size, identity or change time differ from the last time.
func (f *Folder) Sum() (string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watch.quiet() && !slices.ContainsFunc(f.links, f.changed) {
		return f.sum, nil
	}
	f.unwatch()
	if f.sweeps++; f.sweeps == watchSweeps && f.sum != "" && len(f.entries) >= watchEntries {
		f.watch = startWatch(f.entries) // before the sweep, so that nothing falls between the two
	}
	if f.sweep() {
		return f.sum, nil
	}
	f.unwatch()
	f.sweeps = 0
	s := scan{previous: f.entries, entries: map[string]entry{}, visited: map[string]string{}, links: []string{f.root}, hash: sha256.New(), root: f.root, exclude: f.excluded()}
	if err := s.add(f.root, "."); err != nil {
		f.sum, f.entries = "", s.entries // the next try need not read these again
		return "", err
	}
	f.sum, f.entries, f.links = "sha256:"+hex.EncodeToString(s.hash.Sum(nil)), s.entries, s.links
	return f.sum, nil
}

// Covers reports whether the digest would count a file at path.
func (f *Folder) Covers(path string) bool {
	if name, err := filepath.Rel(f.root, path); err != nil || !filepath.IsLocal(name) {
		return false
	}
	excluded := f.excluded()
	for path = filepath.Clean(path); len(path) > len(filepath.Clean(f.root)); path = filepath.Dir(path) {
		if resolved, _ := filepath.EvalSymlinks(path); isCache(filepath.Base(path)) || slices.Contains(excluded, resolved) {
			return false
		}
	}
	return true
}

// excluded returns the real paths of the excluded directories.
func (f *Folder) excluded() (dirs []string) {
	for _, dir := range f.exclude {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dirs = append(dirs, resolved)
		}
	}
	return dirs
}

// Close releases the kernel's watches. The folder stays usable.
func (f *Folder) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.unwatch()
}

func (f *Folder) unwatch() {
	if f.watch != nil {
		f.watch.close()
		f.watch, f.sweeps = nil, 0
	}
}

// sweep reports whether everything is as the last scan saw it. A new or
// removed file shows in its directory's stamp.
func (f *Folder) sweep() bool {
	for path := range f.entries {
		if f.changed(path) {
			return false
		}
	}
	return f.sum != ""
}

func (f *Folder) changed(path string) bool {
	seen := f.entries[path]
	return !seen.settled || stamp.Of(path) != seen.stamp
}

func hashFile(path string) (sum [sha256.Size]byte, err error) {
	source, err := os.Open(path)
	if err != nil {
		return sum, err
	}
	defer source.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, source); err != nil {
		return sum, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return [sha256.Size]byte(hash.Sum(nil)), nil
}

// Package resolve finds the file that an import names, as Node and bundlers do,
// in one folder and nowhere else. esbuild's own resolver cannot be confined: it
// reads the package.json and tsconfig.json of every parent folder.
//
// Names are relative to the folder, with forward slashes.
package resolve

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
)

// MaxFileSize bounds each source file.
const MaxFileSize = 16 << 20

var (
	// ErrOutside is for a path or a symbolic link that leaves the folder.
	ErrOutside = errors.New("it is outside the plugin's folder")
	// ErrNotFound is for an import that names no file.
	ErrNotFound = errors.New("there is no such file")
	// ErrNoPackage is for a package that no node_modules in the folder holds.
	ErrNoPackage = errors.New("the package is not installed in the plugin's folder")
	// ErrTooLarge is for a file over MaxFileSize.
	ErrTooLarge = fmt.Errorf("it is over the limit of %d MiB", MaxFileSize>>20)
)

// Folder reads a plugin's files and remembers which. It is safe for concurrent use.
type Folder struct {
	// Node makes packages resolve as a server runs them, and not as a bundler for browsers would. Set it before any use.
	Node bool

	dir      string
	tsconfig tsconfig
	packages sync.Map // folder name → func() (*packageJSON, error)

	mu     sync.Mutex
	hashes map[string]string
	links  map[string]string // a name that leads through a symbolic link → the real name
}

// NewFolder takes an absolute path with symbolic links resolved.
func NewFolder(dir string) *Folder {
	return &Folder{dir: dir, hashes: map[string]string{}, links: map[string]string{}}
}

// Path returns a name's absolute path.
func (f *Folder) Path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// Name is the inverse of Path.
func (f *Folder) Name(path string) (string, error) {
	name, err := filepath.Rel(f.dir, path)
	if err != nil || !filepath.IsLocal(name) {
		return "", ErrOutside
	}
	return filepath.ToSlash(name), nil
}

// stat follows symbolic links, and returns the real name.
func (f *Folder) stat(name string) (string, fs.FileInfo, error) {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", nil, ErrOutside
	}
	path, err := filepath.EvalSymlinks(f.Path(name))
	if err != nil {
		return "", nil, ErrNotFound
	}
	target, err := f.Name(path)
	if err != nil {
		return "", nil, err
	}
	info, err := os.Lstat(path)
	if err != nil {
		return "", nil, ErrNotFound
	}
	return target, info, nil
}

// File returns the real name of a regular file.
func (f *Folder) File(name string) (string, error) {
	target, info, err := f.stat(name)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", ErrNotFound
	case info.Size() > MaxFileSize:
		return "", ErrTooLarge
	case target != name:
		f.mu.Lock()
		f.links[name] = target
		f.mu.Unlock()
	}
	return target, nil
}

// Read returns a file's bytes. Its errors hold no path of the host.
func (f *Folder) Read(name string) ([]byte, error) {
	target, err := f.File(name)
	if err != nil {
		return nil, err
	}
	// The root holds even if a link appears after the check above.
	file, err := os.OpenInRoot(f.dir, filepath.FromSlash(target))
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if err != nil {
		return nil, withoutPath(err)
	}
	if len(data) > MaxFileSize {
		return nil, ErrTooLarge
	}
	sum := sha256.Sum256(data)
	f.mu.Lock()
	f.hashes[target] = hex.EncodeToString(sum[:])
	f.mu.Unlock()
	return data, nil
}

func withoutPath(err error) error {
	if located, ok := errors.AsType[*fs.PathError](err); ok {
		return located.Err
	}
	return err
}

// Inputs maps each file that was read to the hex SHA-256 of its bytes. A file
// that was reached through a symbolic link is there under both names.
func (f *Folder) Inputs() map[string]string {
	f.mu.Lock()
	defer f.mu.Unlock()
	inputs := maps.Clone(f.hashes)
	for link, target := range f.links {
		if hash, read := f.hashes[target]; read {
			inputs[link] = hash
		}
	}
	return inputs
}

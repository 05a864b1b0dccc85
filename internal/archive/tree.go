// Package archive reads a set of files from a ZIP or a folder that nobody has
// vouched for, and writes it out again as either.
package archive

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// The limits of one archive. MaxFiles bounds its folders too.
const (
	MaxPacked   = 50 << 20
	maxUnpacked = 200 << 20
	MaxFiles    = 10_000
)

// ErrTooLarge matches every error for a limit that was passed.
var ErrTooLarge = errors.New("too large")

// ErrPackedSize is the error for an archive over MaxPacked.
var ErrPackedSize = fmt.Errorf("%w: an archive may be at most %d MiB", ErrTooLarge, MaxPacked>>20)

var (
	errUnpackedSize = fmt.Errorf("%w: the files may add up to at most %d MiB", ErrTooLarge, maxUnpacked>>20)
	errFileCount    = fmt.Errorf("%w: there may be at most 10,000 files, and as many folders", ErrTooLarge)
)

// Tree is a set of regular files with safe names, within the limits. Each was
// hashed when the Tree was made, and a later read that gives other bytes fails.
// It holds no content, and is not safe for concurrent use.
type Tree struct {
	files  map[string]*file
	buffer []byte
}

type file struct {
	open func() (io.ReadCloser, error)
	// size is what the source declared. Reading holds it to that.
	size int64
	sum  string
}

// newTree checks the limits, and then reads every file once.
func newTree(files map[string]*file) (*Tree, error) {
	tree := &Tree{files: files, buffer: make([]byte, 32<<10)}
	room := int64(maxUnpacked)
	for _, f := range files {
		if f.size < 0 || f.size > room {
			return nil, errUnpackedSize
		}
		room -= f.size
	}
	names := tree.names()
	if err := checkClashes(names); err != nil {
		return nil, err
	}
	for _, name := range names {
		if err := tree.copyTo(io.Discard, name); err != nil {
			return nil, err
		}
	}
	return tree, nil
}

func (t *Tree) names() []string { return slices.Sorted(maps.Keys(t.files)) }

func (t *Tree) copyTo(w io.Writer, name string) error {
	f := t.files[name]
	content, err := f.open()
	if err != nil {
		return err
	}
	defer content.Close()
	hash := sha256.New()
	size, err := io.CopyBuffer(io.MultiWriter(hash, w), io.LimitReader(content, f.size+1), t.buffer)
	if err != nil {
		return err
	}
	sum := hex.EncodeToString(hash.Sum(nil))
	if size != f.size || f.sum != "" && f.sum != sum {
		return fmt.Errorf("%q changed while it was being read: try again", name)
	}
	f.sum = sum
	return nil
}

// Has reports whether there is a file of that name.
func (t *Tree) Has(name string) bool { return t.files[name] != nil }

// Sums maps each file's name to the hex SHA-256 of its content.
func (t *Tree) Sums() map[string]string {
	sums := make(map[string]string, len(t.files))
	for name, f := range t.files {
		sums[name] = f.sum
	}
	return sums
}

// ReadFile returns a file's content, and refuses one over limit bytes.
func (t *Tree) ReadFile(name string, limit int64) ([]byte, error) {
	if !t.Has(name) {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	if t.files[name].size > limit {
		return nil, fmt.Errorf("%s is over the limit of %d KiB", name, limit>>10)
	}
	var content bytes.Buffer
	if err := t.copyTo(&content, name); err != nil {
		return nil, err
	}
	return content.Bytes(), nil
}

// With returns the tree with one more file.
func (t *Tree) With(name string, content []byte) (*Tree, error) {
	files := maps.Clone(t.files)
	files[name] = &file{size: int64(len(content)), open: func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(content)), nil
	}}
	return newTree(files)
}

// Drop takes a file out of the tree.
func (t *Tree) Drop(name string) { delete(t.files, name) }

// Extract writes the files into an empty folder. None is executable.
func (t *Tree) Extract(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range t.names() {
		if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		if err := errors.Join(t.copyTo(out, name), out.Close()); err != nil {
			return err
		}
	}
	return nil
}

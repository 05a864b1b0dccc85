// Package inventory lists a plugin's folder as it was when the plugin was loaded, for its fs module.
// A version never changes: a file gives the bytes that it had then, or an error.
//
// Names are relative to the folder, with forward slashes.
package inventory

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pluginhost/pluginhost/internal/archive"
	"github.com/pluginhost/pluginhost/workerhost/internal/stamp"
)

const (
	// MaxFileSize bounds a file that can be read. A larger one is only listed.
	MaxFileSize = 60 << 20

	maxEntries = 200_000
	maxBytes   = 2 << 30
)

var errTooLarge = fmt.Errorf("a plugin that can use fs may have 200,000 files of %d GiB in all: give it a folder of its own, or remove packages that only its build needs", maxBytes>>30)

// Kind is what an entry is.
type Kind string

// The kinds. Devices, pipes and links that lead out of the folder are left out.
const (
	File   Kind = "file"
	Folder Kind = "folder"
	Link   Kind = "link"
)

// Entry is a file, a folder or a symbolic link.
type Entry struct {
	Kind Kind
	Size int64 `json:",omitzero"`
	// Sum is the hex SHA-256 of a file that can be read.
	Sum string `json:",omitempty"`
	// Stamp spares hashing the file again. It is empty if a change might not alter it.
	Stamp string `json:",omitempty"`
	// Target is the real name that a link leads to.
	Target string `json:",omitempty"`
	// Children are a folder's names, sorted.
	Children []string `json:",omitempty"`
}

// Inventory never changes once it is taken.
type Inventory struct {
	Entries map[string]Entry
	// Digest covers every name and all content.
	Digest string
}

// Scope says what to take stock of.
type Scope struct {
	// Dir is absolute, with symbolic links resolved.
	Dir string
	// CodeFolders hold compiled code, and so count even if they are hidden.
	CodeFolders []string
	// Private folders are left out, wherever they are.
	Private []string
}

// Take lists a folder. It hashes only the files that have changed since previous, which may be nil.
func Take(ctx context.Context, scope Scope, previous *Inventory) (*Inventory, error) {
	root, err := os.OpenRoot(scope.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	w := walk{Scope: scope, root: root, entries: map[string]Entry{}, buffer: make([]byte, 64<<10)}
	if previous != nil {
		w.previous = previous.Entries
	}
	for _, dir := range scope.Private {
		if info, err := os.Stat(dir); err == nil {
			w.private = append(w.private, info)
		}
	}
	digest := sha256.New()
	if err := w.addFolder(ctx, ".", digest); err != nil {
		return nil, err
	}
	return &Inventory{Entries: w.entries, Digest: hex.EncodeToString(digest.Sum(nil))}, nil
}

// Sums maps each file that can be read to its hex SHA-256.
func (v *Inventory) Sums() map[string]string {
	sums := map[string]string{}
	for name, entry := range v.Entries {
		if entry.Sum != "" {
			sums[name] = entry.Sum
		}
	}
	return sums
}

type walk struct {
	Scope
	root              *os.Root
	private           []fs.FileInfo
	previous, entries map[string]Entry
	bytes             int64
	buffer            []byte
}

// isLeftOut follows what a package leaves out, so that a plugin sees the same files before and after it is packed.
func (w *walk) isLeftOut(name string) bool {
	hidden := strings.HasPrefix(path.Base(name), ".")
	return archive.IsLitter(name) || hidden && !slices.Contains(w.CodeFolders, name)
}

func (w *walk) addFolder(ctx context.Context, folder string, digest io.Writer) error {
	children, _ := fs.ReadDir(w.root.FS(), folder) // one that cannot be listed is empty
	var names []string
	for _, child := range children {
		name := path.Join(folder, child.Name())
		if w.isLeftOut(name) {
			continue
		}
		entry, ok := w.describe(name, child)
		if !ok {
			continue
		}
		w.entries[name], names = entry, append(names, child.Name())
		if len(w.entries) > maxEntries || w.bytes > maxBytes {
			return errTooLarge
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		fmt.Fprintf(digest, "%q %s %d %s %q\n", name, entry.Kind, entry.Size, entry.Sum, entry.Target)
		if entry.Kind == Folder {
			if err := w.addFolder(ctx, name, digest); err != nil {
				return err
			}
		}
	}
	w.entries[folder] = Entry{Kind: Folder, Children: names}
	return nil
}

func (w *walk) describe(name string, child fs.DirEntry) (entry Entry, ok bool) {
	location := filepath.Join(w.Dir, filepath.FromSlash(name))
	switch child.Type() {
	case fs.ModeDir:
		info, err := os.Lstat(location) // on some of Windows' file systems, os.SameFile cannot compare child.Info
		return Entry{Kind: Folder}, err == nil && !slices.ContainsFunc(w.private, func(private fs.FileInfo) bool { return os.SameFile(info, private) })
	case fs.ModeSymlink, fs.ModeIrregular: // the second is a junction on Windows
		resolved, err := filepath.EvalSymlinks(location)
		target, _ := filepath.Rel(w.Dir, resolved)
		return Entry{Kind: Link, Target: filepath.ToSlash(target)}, err == nil && filepath.IsLocal(target)
	case 0:
		return w.describeFile(name, stamp.Of(location)), true
	}
	return Entry{}, false
}

func (w *walk) describeFile(name string, now stamp.Stamp) Entry {
	entry := Entry{Kind: File, Size: now.Size}
	if entry.Size > MaxFileSize {
		return entry
	}
	w.bytes += entry.Size
	if now.Settled() {
		entry.Stamp = now.String()
	}
	if old := w.previous[name]; old.Stamp != "" && old.Stamp == entry.Stamp {
		return old
	}
	file, err := open(w.root, name)
	if err != nil {
		return entry
	}
	defer file.Close()
	hash := sha256.New()
	if size, err := io.CopyBuffer(hash, io.LimitReader(file, MaxFileSize), w.buffer); err == nil {
		entry.Size, entry.Sum = size, hex.EncodeToString(hash.Sum(nil))
	}
	return entry
}

// open neither follows a link out of the folder nor waits for a pipe, if one has taken the file's place.
func open(root *os.Root, name string) (*os.File, error) {
	return root.OpenFile(filepath.FromSlash(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

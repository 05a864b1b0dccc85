package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/pluginhost/pluginhost/internal/inuse"
)

const (
	draftPrefix = ".sidecar-draft-"
	maxLinks    = 8
)

func isDraft(name string) bool { return strings.HasPrefix(name, draftPrefix) }

// WriteFile replaces a file atomically and durably, and makes the folders that lead to it.
// An existing file keeps its mode, and a symbolic link inside the folder is written through.
func (g *Gate) WriteFile(ctx context.Context, call Call, path Path, data []byte) error {
	return g.inFolder(ctx, call, path, "write", true, func(ctx context.Context, root *os.Root) error {
		if len(data) > MaxFile {
			return errFileTooLarge
		}
		name, old, err := writeTarget(root, path.Name)
		if err != nil {
			return err
		}
		dir, base := filepath.Split(name)
		if base == "" || base == "." || base == ".." {
			return errIsFolder
		}
		dir = cmp.Or(dir, ".")
		if old == nil {
			if err := root.MkdirAll(dir, 0o777); errors.Is(err, fs.ErrExist) { // as Windows says it
				return errNotFolder
			} else if err != nil {
				return err
			}
		}
		parent, err := root.OpenRoot(dir)
		if err != nil {
			return err
		}
		defer parent.Close()
		return replace(ctx, parent, base, old, data)
	})
}

// writeTarget follows the links at the end of name. old is nil if there is no file yet.
func writeTarget(root *os.Root, name string) (target string, old fs.FileInfo, err error) {
	for range maxLinks {
		info, err := root.Lstat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return name, nil, nil
		case err != nil:
			return "", nil, err
		case info.Mode().IsRegular() && info.Mode().Perm()&0o222 == 0: // renaming over it would work all the same
			return "", nil, refuse("EACCES", "it is marked read-only")
		case info.Mode()&fs.ModeSymlink == 0:
			return name, info, regular(info)
		}
		link, err := root.Readlink(name)
		if err != nil {
			return "", nil, err
		}
		if filepath.IsAbs(link) {
			return "", nil, errOutside
		}
		// Not Join, which would take out a ".." that follows another link.
		dir, _ := filepath.Split(name)
		name = dir + link
	}
	return "", nil, syscall.ELOOP
}

func replace(ctx context.Context, dir *os.Root, name string, old fs.FileInfo, data []byte) (err error) {
	draft, mode := draftPrefix+rand.Text(), fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	file, err := dir.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = dir.Remove(draft)
		}
	}()
	if old != nil {
		_ = file.Chmod(mode) // undoes the umask, on a disk that has modes
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return interrupted(ctx)
	}
	if err := inuse.Retry(func() error { return dir.Rename(draft, name) }); inuse.Is(err) {
		return errInUse
	} else if err != nil {
		return err
	}
	if folder, err := dir.Open("."); err == nil {
		_ = folder.Sync() // not every system can, and the file is in place
		_ = folder.Close()
	}
	return nil
}

// Remove deletes a file, a symbolic link or an empty folder.
func (g *Gate) Remove(ctx context.Context, call Call, path Path) error {
	return g.inFolder(ctx, call, path, "remove", true, func(ctx context.Context, root *os.Root) error {
		switch {
		case filepath.Clean(path.Name) == ".":
			return refuse("EINVAL", "it is the granted folder itself")
		case ctx.Err() != nil:
			return interrupted(ctx)
		}
		return root.Remove(path.Name)
	})
}

package access

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

const (
	maxEntries    = 100_000
	maxPathLength = 4096
)

// Path names a file in a granted folder.
type Path struct {
	Folder string `json:"folder"`
	Name   string `json:"path"`
	// Room is the largest file that the worker has memory for, when it reads one.
	Room int64 `json:"room"`
}

func (p Path) String() string {
	return fmt.Sprintf("%q in the folder %s", plaintext.Cut(p.Name, 200), plaintext.Cut(p.Folder, 40))
}

// FileInfo is what stat gives a plugin.
type FileInfo struct {
	Size int64 `json:"size"`
	// Modified is in milliseconds since 1970.
	Modified    int64 `json:"modified"`
	IsFile      bool  `json:"isFile"`
	IsDirectory bool  `json:"isDirectory"`
}

// ReadFile returns the bytes of a regular file.
func (g *Gate) ReadFile(ctx context.Context, call Call, path Path) (data []byte, err error) {
	err = g.inFolder(ctx, call, path, "read", false, func(_ context.Context, root *os.Root) error {
		// Opening a device can have effects, so look first. Look again after, in case it was swapped.
		if err := readable(root.Stat(path.Name)); err != nil {
			return err
		}
		file, err := root.OpenFile(path.Name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err := readable(info, err); err != nil {
			return err
		}
		if info.Size() > path.Room {
			return refuse(NoRoom, "its %d MiB do not fit in the plugin's memory: raise --memory-limit", info.Size()>>20)
		}
		buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		_, err = buffer.ReadFrom(io.LimitReader(file, MaxFile+1))
		if buffer.Len() > MaxFile {
			return errFileTooLarge
		}
		data = buffer.Bytes()
		return err
	})
	return data, err
}

var (
	errFileTooLarge = refuse(OverLimit, "it is over the limit of %d MiB", MaxFile>>20)
	errIsFolder     = refuse("EISDIR", "it is a folder")
	errNotFolder    = refuse("ENOTDIR", "a part of the path is not a folder")
	errInUse        = refuse("EBUSY", "another program has it open, or the system denies permission to replace it")
	errOutside      = refuse(OutsideFolder, "the path, or a symbolic link in it, leads out of the folder")
)

func readable(info fs.FileInfo, err error) error {
	if err == nil {
		err = regular(info)
	}
	if err == nil && info.Size() > MaxFile {
		return errFileTooLarge
	}
	return err
}

func regular(info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return errIsFolder
	case !info.Mode().IsRegular():
		return refuse(NotAFile, "it is a pipe, a socket or a device, and not a regular file")
	}
	return nil
}

// List returns the sorted names in a folder.
func (g *Gate) List(ctx context.Context, call Call, path Path) (names []string, err error) {
	err = g.inFolder(ctx, call, path, "list", false, func(_ context.Context, root *os.Root) error {
		if info, err := root.Stat(path.Name); err != nil || !info.IsDir() {
			return cmp.Or[error](err, errNotFolder)
		}
		folder, err := root.OpenFile(path.Name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			return err
		}
		defer folder.Close()
		if names, err = folder.Readdirnames(maxEntries + 1); len(names) > maxEntries {
			return refuse(OverLimit, "it has more than %d entries", maxEntries)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	})
	names = slices.DeleteFunc(names, isDraft)
	slices.Sort(names)
	return names, err
}

// Stat describes a file or a folder, or what a symbolic link leads to.
func (g *Gate) Stat(ctx context.Context, call Call, path Path) (described FileInfo, err error) {
	err = g.inFolder(ctx, call, path, "stat", false, func(_ context.Context, root *os.Root) error {
		info, err := root.Stat(path.Name)
		if err == nil {
			described = FileInfo{Size: info.Size(), Modified: info.ModTime().UnixMilli(), IsFile: info.Mode().IsRegular(), IsDirectory: info.IsDir()}
		}
		return err
	})
	return described, err
}

// inFolder runs work on a folder that the call may use so. The folder is opened
// each time, so that one which is mounted or made again goes on working.
func (g *Gate) inFolder(ctx context.Context, call Call, path Path, action string, changes bool, work func(context.Context, *os.Root) error) (err error) {
	if changes {
		defer func() { g.report(call, Use{Folder: plaintext.Cut(path.Folder, 40), Action: action}, err) }()
	}
	grant := g.current.Load()
	key := grant.folderKey(path.Folder)
	asked, isAsked := call.Asked.Folders[path.Folder]
	switch {
	case !isAsked || grant.folders[key] == nil:
		return refuse(NotGranted, "the folder %s is not granted", plaintext.Cut(path.Folder, 40))
	case changes && (!asked.Write || !key.write):
		return refuse(NotGranted, `the folder %s is granted for reading only: ask for "write": true in plugin.json`, path.Folder)
	case changes && !call.Writes:
		return call.AllowChange(action + " a file")
	}
	ctx, release := grant.folders[key].bind(ctx)
	defer release()
	if g.fileWork.Acquire(ctx, 1) != nil {
		return interrupted(ctx)
	}
	defer g.fileWork.Release(1)
	root, err := openFolder(key.path, g.world.Protected)
	if err != nil { // the plugin is not told where its folder is
		cause := explainFile(err)
		return refuse(cause.Code, "the folder %s cannot be opened: %s", path.Folder, cause.Message)
	}
	defer root.Close()
	if err = checkName(path.Name); err == nil {
		err = work(ctx, root)
	}
	if !changes && ctx.Err() != nil {
		return interrupted(ctx)
	}
	if err != nil {
		cause := explainFile(err)
		return refuse(cause.Code, "cannot %s %s: %s", action, path, cause.Message)
	}
	return nil
}

func checkName(name string) error {
	switch {
	case name == "" || strings.ContainsRune(name, 0) || len(name) > maxPathLength:
		return refuse("EINVAL", "a path has 1 to %d bytes, and no NUL", maxPathLength)
	case !filepath.IsLocal(name):
		return errOutside
	}
	return nil
}

// explainFile gives the cause of a failure without the path, which the system's error has.
func explainFile(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	for _, known := range []struct {
		kind          error
		code, message string
	}{
		{fs.ErrNotExist, "ENOENT", "it does not exist"},
		{fs.ErrPermission, "EACCES", "the system denies the sidecar's user permission"},
		{fileBusy, "EBUSY", "another program has it open"},
		{diskFull, "ENOSPC", "the disk is full"},
		{quotaUsedUp, "ENOSPC", "the disk quota is used up"},
		{readOnlyDisk, "EROFS", "the disk is read-only"},
		{syscall.ENOTDIR, "ENOTDIR", "a part of the path is not a folder"},
		{folderNotEmpty, "ENOTEMPTY", "it is a folder that is not empty"},
		{syscall.ELOOP, "ELOOP", "it goes through too many symbolic links"},
	} {
		if errors.Is(err, known.kind) {
			return &Error{Code: known.code, Message: known.message}
		}
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	if err.Error() == "path escapes from parent" { // os does not export this one
		return explainFile(errOutside)
	}
	return &Error{Code: "EIO", Message: err.Error()}
}

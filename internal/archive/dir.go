package archive

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// ReadDir reads a folder under the rules of an archive. It leaves out what file
// managers add, and each file or folder for which skip is true.
func ReadDir(dir string, skip func(name string, info fs.FileInfo) bool) (*Tree, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	files := map[string]*file{}
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return err
		}
		relative, err := filepath.Rel(dir, path)
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if slashed := filepath.ToSlash(relative); IsLitter(slashed) || skip(slashed, info) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		name, err := CleanName(relative)
		if err != nil {
			return err
		}
		if err := checkKind(name, info.Mode()); err != nil || entry.IsDir() {
			return err
		}
		return add(files, name, &file{size: info.Size(), open: func() (io.ReadCloser, error) { return os.OpenInRoot(dir, relative) }})
	})
	if err != nil {
		return nil, err
	}
	return newTree(files)
}

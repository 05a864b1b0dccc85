package archive

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// ReadDir reads a folder under the rules of an archive. It leaves out what file
// managers add, and each file or folder for which skip is true.
func ReadDir(dir string, skip func(name string, info fs.FileInfo) bool) (*Tree, error) {
	return ReadParts(dir, map[string]string{".": "."}, skip)
}

// ReadParts is ReadDir for a tree that is laid out unlike its folder. parts maps each place in
// the tree to the subfolder of dir that fills it. skip gets names as they are in dir.
func ReadParts(dir string, parts map[string]string, skip func(name string, info fs.FileInfo) bool) (*Tree, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	files := map[string]*file{}
	for _, place := range slices.Sorted(maps.Keys(parts)) {
		if err := addFolder(files, dir, parts[place], place, skip); err != nil {
			return nil, err
		}
	}
	return newTree(files)
}

func addFolder(files map[string]*file, dir, folder, place string, skip func(name string, info fs.FileInfo) bool) error {
	entries, err := os.ReadDir(filepath.Join(dir, folder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		source := path.Join(folder, entry.Name())
		// Not entry.Info: on some of Windows' file systems, os.SameFile cannot compare that.
		info, err := os.Lstat(filepath.Join(dir, source))
		if err != nil {
			return err
		}
		if IsLitter(source) || skip(source, info) {
			continue
		}
		name, err := CleanName(path.Join(place, entry.Name()))
		if err != nil {
			return err
		}
		if err := checkKind(source, info.Mode()); err != nil {
			return err
		}
		if info.IsDir() {
			err = addFolder(files, dir, source, name, skip)
		} else {
			err = add(files, name, &file{size: info.Size(), open: func() (io.ReadCloser, error) { return os.OpenInRoot(dir, source) }})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package access

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

var errProtected = refuse(NotGranted, "it is, holds or lies inside the sidecar's data or state directory")

// CheckFolder says why a path cannot be granted as a folder.
func CheckFolder(path string, protected []string) error {
	root, err := openFolder(path, protected)
	if err != nil {
		return explainFile(err)
	}
	return root.Close()
}

// openFolder compares files and not their names, so that no link, mount or spelling hides an overlap.
func openFolder(path string, protected []string) (*os.Root, error) {
	// Opening a pipe would block.
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil, errNotFolder
	}
	root, err := os.OpenRoot(path)
	if err != nil || len(protected) == 0 {
		return root, err
	}
	opened, err := root.Stat(".")
	ancestry := lineage(path)
	if err == nil && (len(ancestry) == 0 || !os.SameFile(opened, ancestry[0])) {
		err = refuse("EAGAIN", "it was moved while it was being opened")
	}
	for _, other := range protected {
		if info, _ := os.Stat(other); holds(ancestry, info) || holds(lineage(other), opened) {
			err = errProtected
		}
	}
	if err != nil {
		_ = root.Close()
		return nil, err
	}
	return root, nil
}

// lineage returns a folder and all that are above it. For one that is not made yet, it starts at the nearest that is.
func lineage(path string) (folders []fs.FileInfo) {
	path, _ = filepath.Abs(path)
	for resolved := false; ; path = filepath.Dir(path) {
		if !resolved {
			if target, err := filepath.EvalSymlinks(path); err == nil {
				path, resolved = target, true
			}
		}
		if info, err := os.Stat(path); err == nil {
			folders = append(folders, info)
		}
		if filepath.Dir(path) == path {
			return folders
		}
	}
}

func holds(folders []fs.FileInfo, one fs.FileInfo) bool {
	return one != nil && slices.ContainsFunc(folders, func(folder fs.FileInfo) bool { return os.SameFile(folder, one) })
}

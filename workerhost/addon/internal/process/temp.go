package process

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	tempPrefix = "sidecar-addon-"
	// No call lasts this long, so such a directory is left from a host that was killed, or for a viewer that has long read it.
	abandonedAfter = time.Hour
)

var removeAbandonedOnce = sync.OnceFunc(removeAbandoned)

func makeTemp() (string, error) {
	removeAbandonedOnce()
	return os.MkdirTemp("", tempPrefix)
}

func removeAbandoned() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		// MkdirTemp adds digits only. Anything else is not ours.
		suffix, ours := strings.CutPrefix(entry.Name(), tempPrefix)
		if !ours || suffix == "" || strings.Trim(suffix, "0123456789") != "" {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode() == fs.ModeDir|0o700 && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
}

func holdsOtherFiles(dir string, ours []*os.File) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !slices.ContainsFunc(ours, func(file *os.File) bool { return filepath.Base(file.Name()) == entry.Name() })
	})
}

// removeAll also removes folders that the program made read-only.
func removeAll(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}

// Package archivetest makes and reads archives and folders for tests.
package archivetest

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Files maps names, with forward slashes, to content.
type Files map[string]string

// Zip returns an archive with exactly these names.
func (files Files) Zip(t testing.TB) []byte {
	t.Helper()
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		out, err := writer.Create(name)
		Must(t, err)
		_, err = io.WriteString(out, files[name])
		Must(t, err)
	}
	Must(t, writer.Close())
	return packed.Bytes()
}

// Write puts the files under dir, and returns dir.
func (files Files) Write(t testing.TB, dir string) string {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return dir
}

// Read returns every file of a folder or an archive. A missing folder has none.
func Read(t testing.TB, from fs.FS) Files {
	t.Helper()
	files := Files{}
	err := fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(from, name)
		files[name] = string(content)
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		Must(t, err)
	}
	return files
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

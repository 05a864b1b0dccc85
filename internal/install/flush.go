package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// flushTree makes a folder survive a power cut. Flushes that wait together share a journal commit.
func flushTree(dir string) error {
	var group errgroup.Group
	group.SetLimit(16)
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		group.Go(func() error {
			if entry.IsDir() {
				flushDir(path)
				return nil
			}
			return flush(path, os.O_WRONLY)
		})
		return nil
	})
	return errors.Join(err, group.Wait())
}

// flushDir ignores failure: Windows and some network file systems cannot flush a folder.
func flushDir(path string) { _ = flush(path, os.O_RDONLY) }

func flush(path string, flag int) error {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

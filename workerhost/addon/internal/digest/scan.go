package digest

import (
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/pluginhost/pluginhost/workerhost/internal/stamp"
)

// scan is one walk of a folder. The digest covers each file's name and
// content; a directory counts only through its files.
type scan struct {
	root              string
	exclude           []string
	previous, entries map[string]entry
	visited           map[string]string // a directory's real path → the name it was first seen under
	links             []string
	bytes             int64
	hash              hash.Hash
}

// isCache recognises what interpreters and everyday tools write on their own.
func isCache(name string) bool {
	switch name {
	case "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".phpunit.cache", ".phpunit.result.cache",
		".cache", ".git", ".DS_Store", "Thumbs.db":
		return true
	}
	return false
}

func (s *scan) add(location, name string) (err error) {
	current := entry{stamp: stamp.Of(location)}
	current.settled = current.stamp.Settled()
	if current.stamp.Kind == stamp.File {
		s.bytes += current.stamp.Size
	}
	if len(s.entries) >= maxEntries || s.bytes > maxBytes {
		return fmt.Errorf("%s holds more than %d files or %d GiB: give the add-on a folder of its own", s.root, maxEntries, maxBytes>>30)
	}
	if current.stamp.Kind == stamp.Directory || name == "." {
		return s.addDirectory(location, name, current)
	}
	if current.stamp.Kind == stamp.File {
		if old := s.previous[location]; old.settled && old.stamp == current.stamp {
			current.content = old.content
		} else if current.content, err = hashFile(location); err != nil {
			return err
		}
	}
	s.entries[location] = current
	fmt.Fprintf(s.hash, "%s\x00%x\x00", name, current.content)
	return nil
}

func (s *scan) addDirectory(location, name string, current entry) error {
	resolved, err := filepath.EvalSymlinks(location)
	if err != nil {
		return err
	}
	if name != "." && slices.Contains(s.exclude, resolved) {
		return nil
	}
	s.entries[location] = current
	if first, seen := s.visited[resolved]; seen {
		fmt.Fprintf(s.hash, "%s\x00=%s\x00", name, first)
		return nil
	}
	s.visited[resolved] = name
	children, err := os.ReadDir(location)
	if err != nil {
		return err
	}
	for _, child := range children {
		if isCache(child.Name()) {
			continue
		}
		childLocation := filepath.Join(location, child.Name())
		if err := s.add(childLocation, path.Join(name, child.Name())); err != nil {
			return err
		}
		if _, counted := s.entries[childLocation]; counted && child.Type()&fs.ModeSymlink != 0 {
			s.links = append(s.links, childLocation)
		}
	}
	return nil
}

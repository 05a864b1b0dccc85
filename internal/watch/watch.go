// Package watch says when a folder of source code, or a single file, has changed.
//
// File events do not report a symbolic link that now points somewhere else, so
// links are also polled. So is a folder that the system refuses to watch, and everything on Windows.
package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// maxFolders bounds the folders of one source that are watched before its inputs are known.
const maxFolders = 200

// Watcher follows subjects, each under a key that its user chooses. It is safe
// for concurrent use, and a nil one does nothing.
type Watcher struct {
	notifier *fsnotify.Watcher // nil on Windows, and if the system has none to spare

	mu       sync.Mutex
	subjects map[string]*subject
	// owners has the keys of each file and folder that is followed.
	owners map[string][]string
	polls  int
}

type subject struct {
	dir string
	// files matter whatever their names, and folders are those whose content is followed.
	files, folders map[string]bool
	anyFile        bool
	// polled has what each path last led to, and unwatched the folders that are listed to find more.
	polled    map[string]fs.FileInfo
	unwatched []string
}

// New returns a watcher that follows nothing yet.
func New() *Watcher {
	w := &Watcher{subjects: map[string]*subject{}, owners: map[string][]string{}}
	// Windows cannot move a folder that has a watched one inside it, so no plugin could be upgraded or deleted.
	if runtime.GOOS != "windows" {
		w.notifier, _ = fsnotify.NewWatcher()
	}
	return w
}

// Close does not wait for the kernel, which a process that is exiting need not.
func (w *Watcher) Close() {
	if w != nil && w.notifier != nil {
		go w.notifier.Close()
	}
}

func (w *Watcher) update(key string, change func(*subject)) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.subjects[key] == nil {
		w.subjects[key] = &subject{files: map[string]bool{}, folders: map[string]bool{}, polled: map[string]fs.FileInfo{}}
	}
	change(w.subjects[key])
}

// File follows one path, which need not exist. Of a folder, it follows only which
// folder that is. Call it again after the folder that holds it is made or replaced.
func (w *Watcher) File(key, path string) {
	w.update(key, func(s *subject) { w.addFile(key, s, filepath.Clean(path)) })
}

// Poll is File for a path that may have a symbolic link anywhere on the way to it.
func (w *Watcher) Poll(key, path string) {
	w.update(key, func(s *subject) {
		w.addFile(key, s, filepath.Clean(path))
		s.poll(filepath.Clean(path))
	})
}

// Source follows the code in a folder: in the folders that are not hidden, and at the top
// of node_modules, where a missing package would appear. Call it before the code is read.
func (w *Watcher) Source(key, dir string) {
	w.update(key, func(s *subject) {
		s.dir = filepath.Clean(dir)
		w.addFile(key, s, s.dir)
		queue := []string{s.dir}
		for i := 0; i < len(queue) && i < maxFolders; i++ {
			w.addFolder(key, s, queue[i])
			if filepath.Base(queue[i]) == "node_modules" {
				continue
			}
			children, _ := os.ReadDir(queue[i])
			for _, child := range children {
				if child.IsDir() && !isHidden(child.Name()) {
					queue = append(queue, filepath.Join(queue[i], child.Name()))
				}
			}
		}
	})
}

// Inputs adds files of the Source, by their paths in it, and the folders that lead to them.
func (w *Watcher) Inputs(key string, names ...string) {
	w.update(key, func(s *subject) {
		for _, name := range names {
			if !filepath.IsLocal(name) {
				continue
			}
			s.files[filepath.Join(s.dir, name)] = true
			for folder := filepath.Dir(filepath.Clean(name)); folder != "."; folder = filepath.Dir(folder) {
				w.addFolder(key, s, filepath.Join(s.dir, folder))
			}
		}
	})
}

// AnyFile makes the files of the Source that are not code matter too, but for logs and editors' own files.
func (w *Watcher) AnyFile(key string) {
	w.update(key, func(s *subject) { s.anyFile = true })
}

// Forget drops a subject. A folder that was moved would otherwise go on reporting under its old name.
func (w *Watcher) Forget(key string) {
	w.update(key, func(s *subject) {
		for _, paths := range []map[string]bool{s.files, s.folders} {
			for path := range paths {
				w.owners[path] = slices.DeleteFunc(w.owners[path], func(owner string) bool { return owner == key })
				if len(w.owners[path]) == 0 {
					delete(w.owners, path)
				}
			}
		}
		for folder := range s.folders {
			if w.notifier != nil {
				_ = w.notifier.Remove(folder) // it may have gone by itself
			}
		}
		delete(w.subjects, key)
	})
}

func (w *Watcher) own(key, path string) {
	if !slices.Contains(w.owners[path], key) {
		w.owners[path] = append(w.owners[path], key)
	}
}

// notify reports false if a folder that exists cannot be watched.
func (w *Watcher) notify(dir string) bool {
	if w.notifier == nil {
		return false
	}
	err := w.notifier.Add(dir)
	return err == nil || errors.Is(err, fs.ErrNotExist)
}

func (w *Watcher) addFile(key string, s *subject, path string) {
	s.files[path] = true
	w.own(key, path)
	watched := w.notify(filepath.Join(path, ".."))
	if info, err := os.Lstat(path); !watched || err == nil && info.Mode()&fs.ModeSymlink != 0 {
		s.poll(path)
	}
}

func (w *Watcher) addFolder(key string, s *subject, dir string) {
	if s.folders[dir] {
		return
	}
	s.folders[dir] = true
	w.own(key, dir)
	if !w.notify(dir) {
		s.unwatched = append(s.unwatched, dir)
		for _, child := range childrenOf(dir) {
			s.poll(child)
		}
	}
}

func (s *subject) poll(path string) {
	if _, known := s.polled[path]; !known {
		s.polled[path], _ = os.Stat(path)
	}
}

func childrenOf(dir string) (paths []string) {
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		paths = append(paths, filepath.Join(dir, child.Name()))
	}
	return paths
}

// matters leaves out editors' own files, and logs, which would cause a reload for each line.
func (s *subject) matters(path string) bool {
	switch name := filepath.Base(path); {
	case s.files[path], s.folders[path]:
		return true
	case isHidden(name), IsScratch(name):
		return false
	case s.anyFile, isCode(name):
		return true
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

// IsScratch reports whether a file is a log, or an editor's backup.
func IsScratch(name string) bool {
	return strings.HasSuffix(name, ".log") || strings.HasSuffix(name, "~") || strings.HasSuffix(name, "#")
}

func isCode(name string) bool {
	switch filepath.Ext(name) {
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".json", ".jsonc", ".wasm":
		return true
	}
	return false
}

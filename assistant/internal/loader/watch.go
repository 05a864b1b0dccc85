package loader

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

const (
	// A reload waits until the files have been quiet, but not for ever.
	quiet, longestWait = 40 * time.Millisecond, 500 * time.Millisecond
	pollInterval       = 500 * time.Millisecond
	// maxWatched bounds the folders of one plugin that are watched before its imports are known.
	maxWatched = 200
	// Among the changed ids, these stand for all and for none. Neither is a folder's name.
	everything, onlyList = "/", ""
)

// watcher says which plugins' files have changed. A nil one does nothing.
//
// The system reports changes within a folder. It does not report that a path
// has come to lead elsewhere, as when a link on the way is swapped, so such
// paths are polled. So is a folder that it refuses to watch.
type watcher struct {
	files    Files
	notifier *fsnotify.Watcher // nil if the system has none to spare

	mu      sync.Mutex
	watched map[string][]string               // the folders of each plugin
	polled  map[string]map[string]fs.FileInfo // the paths of each plugin, and what they last led to
}

func newWatcher(files Files) *watcher {
	w := &watcher{files: files, watched: map[string][]string{}, polled: map[string]map[string]fs.FileInfo{}}
	w.notifier, _ = fsnotify.NewWatcher()
	_ = os.MkdirAll(files.Root(), 0o755) // so that there is something to watch
	w.poll(everything, files.Root())
	w.poll(onlyList, files.enabledPath())
	return w
}

// watchRoot watches the folders that hold the lists. Adding one again is how a replaced folder is followed.
func (w *watcher) watchRoot() {
	if w != nil && w.notifier != nil {
		for _, dir := range []string{w.files.DataDir, w.files.Root(), filepath.Join(w.files.Root(), configDir)} {
			_ = w.notifier.Add(dir) // the poll stands in
		}
	}
}

// watchPlugin watches a plugin's own folders, and the top of its node_modules, where a missing package would appear.
func (w *watcher) watchPlugin(id string) {
	if w == nil || !isFolderName(id) {
		return
	}
	folder := w.files.Folder(id)
	for _, path := range []string{folder, filepath.Join(folder, pluginsdk.ManifestFile), w.files.configPath(id)} {
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			w.poll(id, path)
		}
	}
	queue := []string{folder}
	for i := 0; i < len(queue) && i < maxWatched; i++ {
		w.add(id, queue[i])
		if filepath.Base(queue[i]) == "node_modules" {
			continue
		}
		children, _ := os.ReadDir(queue[i])
		for _, child := range children {
			if child.IsDir() && !strings.HasPrefix(child.Name(), ".") {
				queue = append(queue, filepath.Join(queue[i], child.Name()))
			}
		}
	}
}

func (w *watcher) watchFolders(id string, folders ...string) {
	for _, folder := range folders {
		if w != nil && folder != "." {
			w.add(id, filepath.Join(w.files.Folder(id), folder))
		}
	}
}

func (w *watcher) add(id, dir string) {
	w.mu.Lock()
	watched := w.notifier != nil && w.notifier.Add(dir) == nil
	if watched {
		w.watched[id] = append(w.watched[id], dir)
	}
	w.mu.Unlock()
	if watched {
		return
	}
	w.poll(id, dir)
	w.poll(id, w.files.configPath(id))
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		w.poll(id, filepath.Join(dir, child.Name()))
	}
}

func (w *watcher) poll(id, path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.polled[id] == nil {
		w.polled[id] = map[string]fs.FileInfo{}
	}
	if _, known := w.polled[id][path]; !known {
		w.polled[id][path], _ = os.Stat(path)
	}
}

// forget drops a plugin's watches. A folder that was moved would otherwise go on reporting under its old name.
func (w *watcher) forget(id string) {
	if w == nil || !isFolderName(id) {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, dir := range w.watched[id] {
		_ = w.notifier.Remove(dir) // it may have gone with its folder
	}
	delete(w.watched, id)
	delete(w.polled, id)
}

// compare notes the plugin of each polled path that has changed.
func (w *watcher) compare(note func(id string)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for id, paths := range w.polled {
		for path, before := range paths {
			now, _ := os.Stat(path)
			paths[path] = now
			switch {
			case before == nil && now == nil:
			case id == everything && os.SameFile(before, now): // a change within the root concerns only some
			case !jsonfile.Unchanged(before, now):
				note(id)
			}
		}
	}
}

func (w *watcher) close() {
	if w != nil && w.notifier != nil {
		// Closing waits for the kernel, which a process that is exiting need not.
		go w.notifier.Close()
	}
}

// subject says which plugin a changed path belongs to. The list itself is read at any change.
func (w *watcher) subject(path string) (id string, relevant bool) {
	relative, err := filepath.Rel(w.files.Root(), path)
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	first, rest, _ := strings.Cut(filepath.ToSlash(relative), "/")
	switch {
	case first == ".", first == "..data", first == configDir && rest == "": // Kubernetes swaps a volume's files through ..data
		return everything, true
	case first == configDir:
		return strings.TrimSuffix(rest, ".json"), true
	}
	return first, true
}

// follow calls refresh after each burst of changes, until ctx ends.
func (w *watcher) follow(ctx context.Context, refresh func(changed func(id string) bool)) {
	var events <-chan fsnotify.Event
	var lost <-chan error
	if w.notifier != nil {
		events, lost = w.notifier.Events, w.notifier.Errors
	}
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	changed := map[string]bool{}
	settled := time.NewTimer(time.Hour)
	settled.Stop()
	var latest time.Time
	note := func(id string) {
		if len(changed) == 0 {
			latest = time.Now().Add(longestWait)
		}
		changed[id] = true
		settled.Reset(min(quiet, time.Until(latest)))
	}
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			if id, relevant := w.subject(event.Name); relevant {
				note(id)
			}
		case <-lost: //nolint:errcheck // whatever it says, events were lost
			note(everything)
		case <-ticker.C:
			w.compare(note)
		case <-settled.C:
			refresh(func(id string) bool { return changed[id] || changed[everything] })
			clear(changed)
		}
	}
}

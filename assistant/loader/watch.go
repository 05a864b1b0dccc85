package loader

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// A reload waits until the files have been quiet, but not for ever.
	quiet, longestWait = 40 * time.Millisecond, 500 * time.Millisecond
	// maxWatched bounds the folders of one plugin that are watched before its imports are known.
	maxWatched = 200
)

// watcher turns file events into reloads. A nil one does nothing.
type watcher struct {
	*fsnotify.Watcher
	root string
}

// watchRoot watches the folders that hold the lists. Adding one again is how a replaced folder is followed. The caller holds mu.
func (l *Loader) watchRoot() {
	if l.watcher == nil {
		notifier, err := fsnotify.NewWatcher()
		if err != nil {
			l.warn("Changes to plugins need a restart, because their files cannot be watched: %v", err)
			l.config.Watch = false
			return
		}
		l.watcher = &watcher{Watcher: notifier, root: l.files.Root()}
		_ = os.MkdirAll(l.watcher.root, 0o755) // so that there is something to watch; a read-only directory cannot change
		l.tasks.Go(l.follow)
	}
	for _, dir := range []string{l.files.DataDir, l.watcher.root, filepath.Join(l.watcher.root, configDir)} {
		l.add(dir)
	}
}

func (l *Loader) add(dir string) {
	if err := l.watcher.Add(dir); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fsnotify.ErrClosed) {
		l.warn("Changes in %s need a restart, because it cannot be watched: %v", dir, err)
	}
}

// watchPlugin watches a plugin's own folders, and the top of its node_modules, where a missing package would appear.
func (l *Loader) watchPlugin(id string) {
	if l.watcher == nil {
		return
	}
	queue := []string{l.files.Folder(id)}
	for i := 0; i < len(queue) && i < maxWatched; i++ {
		l.add(queue[i])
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

func (l *Loader) watchFolders(id string, folders []string) {
	for _, folder := range folders {
		if l.watcher != nil && folder != "." {
			l.add(filepath.Join(l.files.Folder(id), folder))
		}
	}
}

func (w *watcher) close() {
	if w != nil {
		// Closing waits for the kernel, which a process that is exiting need not.
		go w.Close()
	}
}

// everything stands for all ids among the changed ones.
const everything = "*"

// subject says which plugin a changed path belongs to. The list itself is read at any change.
func (w *watcher) subject(path string) (id string, relevant bool) {
	relative, err := filepath.Rel(w.root, path)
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

func (l *Loader) follow() {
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
		case <-l.lifetime.Done():
			return
		case event := <-l.watcher.Events:
			if id, relevant := l.watcher.subject(event.Name); relevant {
				note(id)
			}
		case <-l.watcher.Errors: //nolint:errcheck // whatever it says, events were lost
			note(everything)
		case <-settled.C:
			l.refresh(func(id string) bool { return changed[id] || changed[everything] })
			clear(changed)
		}
	}
}

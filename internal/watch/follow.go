package watch

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

const (
	// A report waits until the files have been quiet, but not for ever.
	quiet, longestWait = 40 * time.Millisecond, 500 * time.Millisecond
	pollInterval       = 500 * time.Millisecond
	// Packages have most of the files and seldom change, so only one poll in so many looks at them.
	pollsPerPackagePoll = 10
)

// Follow calls report after each burst of changes, with a path that changed for
// each key. It blocks until ctx ends, and may be called once.
func (w *Watcher) Follow(ctx context.Context, report func(changed map[string]string)) {
	var events <-chan fsnotify.Event
	var lost <-chan error
	if w.notifier != nil {
		events, lost = w.notifier.Events, w.notifier.Errors
	}
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	changed := map[string]string{}
	settled := time.NewTimer(time.Hour)
	settled.Stop()
	var latest time.Time
	note := func(key, path string) {
		if len(changed) == 0 {
			latest = time.Now().Add(longestWait)
		}
		changed[key] = path
		settled.Reset(min(quiet, time.Until(latest)))
	}
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			w.attribute(filepath.Clean(event.Name), event.Op == fsnotify.Chmod, note)
			if event.Has(fsnotify.Rename) {
				w.dropMoved(filepath.Clean(event.Name))
			}
		case <-lost: //nolint:errcheck // whatever it says, events were lost
			w.noteAll(note)
		case <-ticker.C:
			w.compare(note)
		case <-settled.C:
			report(changed)
			changed = map[string]string{}
		}
	}
}

// attribute notes each subject that a path matters to. Indexers and backups
// change the attributes of all that they read, so those count only for a subject's own files.
func (w *Watcher) attribute(path string, onlyAttributes bool, note func(key, path string)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, key := range w.owners[path] {
		note(key, path)
	}
	folder := filepath.Dir(path)
	for _, key := range w.owners[folder] {
		if s := w.subjects[key]; s.folders[folder] && (!onlyAttributes || s.anyFile) && s.matters(path) {
			note(key, path)
		}
	}
}

// dropMoved ends the watches in a folder that has moved. The system has one watch for
// a folder, so those under its old name would stand in the way of those under its new one.
func (w *Watcher) dropMoved(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, key := range w.owners[path] {
		s := w.subjects[key]
		for folder := range s.folders {
			if strings.HasPrefix(folder, path+string(filepath.Separator)) {
				_ = w.notifier.Remove(folder) // it may have gone by itself
			}
		}
	}
}

func (w *Watcher) noteAll(note func(key, path string)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for key, s := range w.subjects {
		note(key, s.dir)
	}
}

// compare notes each polled path that has changed.
func (w *Watcher) compare(note func(key, path string)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.polls++
	for key, s := range w.subjects {
		packages := filepath.Join(s.dir, "node_modules") + string(filepath.Separator)
		rests := func(path string) bool { return w.polls%pollsPerPackagePoll != 0 && strings.HasPrefix(path, packages) }
		for _, dir := range s.unwatched {
			if rests(dir) {
				continue
			}
			for _, child := range childrenOf(dir) {
				if _, known := s.polled[child]; !known {
					s.polled[child] = nil
				}
			}
		}
		for path, before := range s.polled {
			if rests(path) {
				continue
			}
			now, _ := os.Stat(path)
			s.polled[path] = now
			if !same(before, now) && s.matters(path) {
				note(key, path)
			}
		}
	}
}

// same counts a folder as unchanged for as long as it is the same folder.
func same(before, now fs.FileInfo) bool {
	if before == nil || now == nil {
		return before == nil && now == nil
	}
	return jsonfile.Unchanged(before, now) || now.IsDir() && os.SameFile(before, now)
}

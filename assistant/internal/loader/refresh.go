package loader

import (
	"context"
	"fmt"
	"io/fs"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/internal/grants"
	"github.com/pluginhost/pluginhost/workerhost"
)

// absenceGrace is how long a file or a folder may be away before it counts as deleted. Editors and deploys move them aside.
const absenceGrace = time.Second

// entry is what the loader knows of one id. Its fields are guarded by Loader.mu.
type entry struct {
	id          string // never changes
	task        *task  // the newest
	stopPolling func()
	// held is the grant of the host's newest version, if that asks for access. It outlasts the listing, as calls do.
	held *grants.Resolution
	listing
}

// listing is what an entry forgets when it leaves enabled.json.
type listing struct {
	listed bool
	// The last version that loaded, if any.
	plugin   *workerhost.Plugin
	tools    []*catalog.Tool
	warnings func() []string
	// err is why the newest files did not load, and clash why the loaded ones are not offered.
	err, clash error
	// tried is the grant of the newest files, if they ask for access.
	tried *grants.Resolution

	// A fault is forgiven when that is asked for, or when the manifest is no longer the file that was last loaded.
	forgive  bool
	manifest fs.FileInfo

	// disabledTools are from the last good reading of its settings. Those may be away for a moment, as any file may.
	disabledTools     []string
	hadSettings       bool
	settingsAwaySince time.Time

	patience time.Duration
	// awaySince and retries bound the loads that find the files in motion.
	awaySince time.Time
	retries   int
}

// serving is the version whose tools are this plugin's, if any. It may be faulted.
func (e *entry) serving() *workerhost.Plugin {
	if e == nil || e.clash != nil {
		return nil
	}
	return e.plugin
}

// refresh reads the list, drops what has left it, and starts to load each wanted plugin that is new in it. watched says that
// the watcher calls, and no caller waits. The caller holds mu.
func (l *Loader) refresh(wanted func(id string) bool, watched bool) {
	if l.lifetime.Err() != nil {
		return
	}
	l.watchRoot()
	l.readList()
	for _, id := range l.enabled {
		e := l.entries[id]
		if e == nil && (l.followAll || wanted(id)) {
			e = &entry{id: id, stopPolling: func() {}}
			l.entries[id] = e
		}
		if e != nil && !e.listed {
			e.listed = true
			l.queue(e, &task{watched: watched}, l.load)
		}
	}
	for id, e := range l.entries {
		if e.listed && !l.isEnabled[id] {
			e.listing = listing{}
			l.startNow(e, l.unload)
		}
	}
	l.publish()
}

func (l *Loader) readList() {
	ids, found, err := l.files.readEnabled()
	if err != nil && !sameError(err, l.listErr) {
		l.warn("%s was not read, so the enabled plugins stay as they were: %v", enabledFile, err)
	}
	l.listErr = err
	if found || len(l.enabled) == 0 {
		l.listAwaySince = time.Time{}
	} else if mayReturn(&l.listAwaySince) {
		time.AfterFunc(absenceGrace/4, func() { l.applyChanges(nil) })
		return
	}
	if err == nil {
		l.enabled, l.isEnabled = ids, make(map[string]bool, len(ids))
		for _, id := range ids {
			l.isEnabled[id] = true
		}
	}
}

// mayReturn notes when something was first found to be away, and reports whether that was only a moment ago.
func mayReturn(awaySince *time.Time) bool {
	if awaySince.IsZero() {
		*awaySince = time.Now()
	}
	return time.Since(*awaySince) < absenceGrace
}

// unload does not wait for the plugin's calls and cleanup, so that it can be listed again at once.
func (l *Loader) unload(_ context.Context, e *entry, t *task) {
	if isFolderName(e.id) {
		l.watcher.Forget(e.id)
	}
	l.disable(e.id)
	l.mu.Lock()
	defer l.mu.Unlock()
	t.concluded = true
}

func (l *Loader) disable(id string) {
	noWait, cancel := context.WithCancel(context.Background())
	cancel()
	if plugin := l.host.Get(id); plugin != nil {
		_ = plugin.Disable(noWait) // a failing cleanup is in its log
	}
}

func sameError(a, b error) bool { return a != nil && b != nil && a.Error() == b.Error() }

func (l *Loader) warn(format string, arguments ...any) { l.log.Warn(fmt.Sprintf(format, arguments...)) }

package loader

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/workerhost"
)

// entry is what the loader knows of one id. Its fields are guarded by Loader.mu.
type entry struct {
	id     string
	listed bool
	// The last version that loaded, if any.
	plugin   *workerhost.Plugin
	tools    []*catalog.Tool
	warnings func() []string
	// err is why the newest files did not load, and clash why the loaded ones are not offered.
	err, clash error

	// Each plugin has one task at a time, and none waits for another plugin's.
	cancel context.CancelFunc
	done   chan struct{}
}

// refresh reads the list, and starts to load each plugin that is new in it or has changed. It returns those.
func (l *Loader) refresh(wanted, changed func(id string) bool) (loading []*entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lifetime.Err() != nil {
		return nil
	}
	l.watchRoot()
	l.readList()
	listed := make(map[string]bool, len(l.enabled))
	for _, id := range l.enabled {
		listed[id] = true
		e := l.entries[id]
		if e == nil && !l.followAll && !wanted(id) {
			continue
		}
		if e == nil {
			e = &entry{id: id}
			l.entries[id] = e
		}
		if !e.listed || changed(id) {
			e.listed = true
			l.unwatchPlugin(id)
			l.schedule(e, l.load)
			loading = append(loading, e)
		}
	}
	for id, e := range l.entries {
		if e.listed && !listed[id] {
			*e = entry{id: id, cancel: e.cancel, done: e.done}
			l.unwatchPlugin(id)
			l.schedule(e, l.unload)
		}
	}
	l.publish()
	return loading
}

func (l *Loader) readList() {
	ids, err := l.files.Enabled()
	if err != nil && !sameError(err, l.listErr) {
		l.warn("%s was not read, so the enabled plugins stay as they were: %v", enabledFile, err)
	}
	l.listErr = err
	if err == nil {
		l.enabled = ids
	}
}

// schedule cancels the entry's task, and starts another once that has ended. The caller holds mu.
func (l *Loader) schedule(e *entry, task func(context.Context, *entry)) {
	if e.cancel != nil {
		e.cancel()
	}
	ctx, cancel := context.WithCancel(l.lifetime)
	previous, done := e.done, make(chan struct{})
	e.cancel, e.done = cancel, done
	l.tasks.Go(func() {
		defer close(done)
		defer cancel()
		if previous != nil {
			<-previous
		}
		task(ctx, e)
	})
}

// await blocks until the entry has no task, following one that replaced another.
func (l *Loader) await(ctx context.Context, e *entry) {
	for last := chan struct{}(nil); ; {
		l.mu.Lock()
		done := e.done
		l.mu.Unlock()
		if done == last {
			return
		}
		select {
		case <-done:
			last = done
		case <-ctx.Done():
			return
		}
	}
}

func (l *Loader) load(ctx context.Context, e *entry) {
	plugin, err := l.install(ctx, e.id)
	// Deleting a plugin is no failed edit, so its last good version stops too.
	deleted := err != nil && !l.files.isFolder(e.id)
	if deleted {
		l.unload(ctx, e)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !e.listed || err != nil && ctx.Err() != nil {
		return
	}
	if deleted && e.plugin != nil {
		e.plugin, e.tools, e.warnings = nil, nil, nil
		l.publish()
	}
	if err != nil && !sameError(err, e.err) {
		kept := ""
		if e.plugin != nil {
			kept = "; its last good version keeps serving"
		}
		l.warn("Plugin %s was not loaded: %v%s", e.id, err, kept)
	}
	if e.err = err; err != nil {
		return
	}
	replaces := e.plugin != nil
	if plugin != e.plugin {
		tools := Tools(plugin)
		e.plugin, e.tools, e.warnings = plugin, tools, sync.OnceValue(func() []string { return warningsOf(plugin, tools) })
		l.report(e.id, e.warnings)
	}
	if replaces {
		l.publish() // until then, a call would start a worker for the old version
	} else {
		l.publishSoon()
	}
}

func (l *Loader) install(ctx context.Context, id string) (*workerhost.Plugin, error) {
	release, err := l.slots.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	l.watchPlugin(id)
	plugin, err := l.installChecked(ctx, id)
	if err != nil {
		return nil, err
	}
	l.watcher.Inputs(id, plugin.Inputs()...)
	return plugin, plugin.Enable(ctx)
}

// unload does not wait for the plugin's calls and cleanup, so that it can be listed again at once.
func (l *Loader) unload(ctx context.Context, e *entry) {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	if plugin := l.host.Get(e.id); plugin != nil {
		_ = plugin.Disable(ctx) // a failing cleanup is in its log
	}
}

// report logs a new version's warnings. Finding them takes time that a server's first call should have instead.
func (l *Loader) report(id string, warnings func() []string) {
	l.tasks.Go(func() {
		select {
		case <-time.After(50 * time.Millisecond):
		case <-l.lifetime.Done():
		}
		for _, warning := range warnings() {
			l.warn("Plugin %s: %s", id, warning)
		}
	})
}

// publish offers the tools of the running plugins. Of two that share a name, the one listed later is left out. The caller holds mu.
func (l *Loader) publish() {
	if l.publisher != nil {
		l.publisher.Stop()
		l.publisher = nil
	}
	var offered []*catalog.Tool
	owners := map[string]string{}
	for _, id := range l.enabled {
		e := l.entries[id]
		if e == nil {
			continue
		}
		clash := claim(owners, e)
		if clash != nil && !sameError(clash, e.clash) {
			l.warn("Plugin %s was not loaded: %v", id, clash)
		}
		if e.clash = clash; clash == nil && e.plugin != nil && e.plugin.State() == workerhost.Enabled {
			offered = append(offered, e.tools...)
		}
	}
	l.catalog.Set(catalog.Plugin, offered)
}

// publishSoon lets many loads share one change of the catalog. The caller holds mu.
func (l *Loader) publishSoon() {
	if l.publisher == nil {
		l.publisher = time.AfterFunc(25*time.Millisecond, func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			if l.lifetime.Err() == nil {
				l.publish()
			}
		})
	}
}

// claim takes all of a plugin's tool names, or none.
func claim(owners map[string]string, e *entry) error {
	for i, tool := range e.tools {
		if owner, taken := owners[tool.Name]; taken {
			for _, claimed := range e.tools[:i] {
				delete(owners, claimed.Name)
			}
			return fmt.Errorf("its tool name %s is taken by %s: rename one of the two tools", tool.Name, owner)
		}
		owners[tool.Name] = e.id
	}
	return nil
}

func sameError(a, b error) bool { return a != nil && b != nil && a.Error() == b.Error() }

func (l *Loader) warn(format string, arguments ...any) { l.log.Warn(fmt.Sprintf(format, arguments...)) }

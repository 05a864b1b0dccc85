// Package loader keeps the catalog in step with a data directory: it loads the
// plugins that plugins/enabled.json lists. The changes themselves are made by package extensions.
package loader

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/watch"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Config describes a loader. Every field is required.
type Config struct {
	Files    Files
	Packages *pack.Store
	Host     *workerhost.Host
	Catalog  *catalog.Catalog
	// Logger takes warnings.
	Logger *slog.Logger
}

// Loader is safe for concurrent use.
type Loader struct {
	files    Files
	packages *pack.Store
	host     *workerhost.Host
	catalog  *catalog.Catalog
	log      *slog.Logger
	slots    *slots

	lifetime context.Context
	stop     context.CancelFunc
	tasks    sync.WaitGroup

	mu        sync.Mutex
	watcher   *watch.Watcher
	enabled   []string // the last good list
	listErr   error
	entries   map[string]*entry // those that were asked for: a short command loads only what it needs
	followAll bool
	publisher *time.Timer
}

// New touches no file.
func New(config Config) *Loader {
	l := &Loader{
		files: config.Files, packages: config.Packages, host: config.Host, catalog: config.Catalog, log: config.Logger,
		slots: newSlots(), entries: map[string]*entry{},
	}
	l.lifetime, l.stop = context.WithCancel(context.Background())
	return l
}

// LoadAll reads enabled.json, loads what is new in it and drops what has left.
// It blocks until the catalog shows that. Failures are warnings, and in Entries.
func (l *Loader) LoadAll(ctx context.Context) {
	l.mu.Lock()
	l.followAll = true
	l.mu.Unlock()
	l.sync(ctx, none, none)
}

// LoadSome is LoadAll for the wanted plugins, and for those that are loaded already.
func (l *Loader) LoadSome(ctx context.Context, wanted func(id string) bool) {
	l.sync(ctx, wanted, none)
}

// Apply brings a change of one plugin's files or listing into force, if that plugin was ever asked for.
func (l *Loader) Apply(ctx context.Context, id string) { l.sync(ctx, none, only(id)) }

// Revive loads a plugin, with those whose tool names it might share, and forgives its crashes.
func (l *Loader) Revive(ctx context.Context, id string) {
	l.sync(ctx, func(other string) bool { return policy.MayClash(id, other) }, only(id))
}

func none(string) bool { return false }

func only(id string) func(string) bool { return func(other string) bool { return other == id } }

func (l *Loader) sync(ctx context.Context, wanted, changed func(id string) bool) {
	for _, e := range l.refresh(wanted, changed) {
		l.await(ctx, e)
	}
	l.Publish()
}

// Publish brings the catalog up to date with the plugins' states, as after a fault.
func (l *Loader) Publish() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.publish()
}

// Entry is what the loader knows of one id, at one moment.
type Entry struct {
	Listed bool
	// Plugin is the last version that loaded, if any. Tools are those of it that the catalog has.
	Plugin *workerhost.Plugin
	Tools  []*catalog.Tool
	// Warnings, which may take a moment, is set with Plugin.
	Warnings func() []string
	// Err is why the newest files are not served.
	Err error
}

// Entries describes the listed plugins. The error, which comes with them, is a malformed enabled.json.
func (l *Loader) Entries() (map[string]Entry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	entries := make(map[string]Entry, len(l.enabled))
	for _, id := range l.enabled {
		entries[id] = l.entries[id].describe()
	}
	return entries, l.listErr
}

// Entry describes one plugin.
func (l *Loader) Entry(id string) Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.entries[id].describe()
}

func (e *entry) describe() Entry {
	if e == nil {
		return Entry{}
	}
	described := Entry{Listed: e.listed, Err: cmp.Or(e.clash, e.err)}
	if e.plugin != nil && e.clash == nil {
		described.Plugin, described.Warnings = e.plugin, e.warnings
		if e.plugin.State() == workerhost.Enabled {
			described.Tools = e.tools
		}
	}
	return described
}

// Close stops watching and loading. It closes the host, which lets calls finish until ctx ends.
func (l *Loader) Close(ctx context.Context) {
	l.mu.Lock()
	l.stop()
	l.watcher.Close()
	l.mu.Unlock()
	l.host.Close(ctx)
	l.tasks.Wait()
}

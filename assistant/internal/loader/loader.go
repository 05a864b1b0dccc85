// Package loader keeps the catalog in step with a data directory: it loads the
// plugins that plugins/enabled.json lists. The changes themselves are made by package extensions.
package loader

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/internal/grants"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/watch"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Config describes a loader. Every field is required.
type Config struct {
	Files    Files
	Packages *pack.Store
	Grants   grants.Store
	Host     *workerhost.Host
	Catalog  *catalog.Catalog
	// NamesFile is where the holder of each tool name is kept between processes.
	NamesFile string
	// Logger takes warnings.
	Logger *slog.Logger
}

// Loader is safe for concurrent use.
type Loader struct {
	files    Files
	packages *pack.Store
	grants   grants.Store
	host     *workerhost.Host
	catalog  *catalog.Catalog
	log      *slog.Logger
	slots    *slots

	lifetime context.Context
	stop     context.CancelFunc
	tasks    sync.WaitGroup
	// closed is closed once the host is.
	closed chan struct{}

	following sync.Once
	// regranting orders the readings of the grants, so that an older one never wins. It is taken before mu.
	regranting sync.Mutex

	// watcher is nil unless Watch was called.
	watcher *watch.Watcher

	mu sync.Mutex
	// enabled is the last good list. isEnabled has the same ids, and is replaced, never changed.
	enabled       []string
	isEnabled     map[string]bool
	listErr       error
	listAwaySince time.Time
	// entries has only the plugins that were asked for, since a short command loads no more than it needs.
	entries   map[string]*entry
	followAll bool
	// firstLoads counts the callers that wait for new plugins, which must get their names in the list's order.
	firstLoads int
	publisher  *time.Timer
	namesPath  string
	holders    func() map[string]string
	namesSaved chan struct{}

	longestToolTimeout time.Duration
}

// New touches no file.
func New(config Config) *Loader {
	l := &Loader{
		files: config.Files, packages: config.Packages, host: config.Host, catalog: config.Catalog, log: config.Logger,
		grants: config.Grants, closed: make(chan struct{}),
		slots: newSlots(), entries: map[string]*entry{}, namesPath: config.NamesFile,
	}
	l.holders = sync.OnceValue(l.readHolders)
	l.lifetime, l.stop = context.WithCancel(context.Background())
	return l
}

// LoadAll reads enabled.json, loads what is new in it and drops what has left.
// It blocks until the catalog shows that. Failures are warnings, and in Entries.
func (l *Loader) LoadAll(ctx context.Context) {
	l.mu.Lock()
	l.followAll = true
	l.mu.Unlock()
	l.LoadSome(ctx, none)
}

// LoadSome is LoadAll for the wanted plugins, and for those that might share a tool name with them.
func (l *Loader) LoadSome(ctx context.Context, wanted func(id string) bool) {
	l.mu.Lock()
	rivals := sync.OnceValue(func() []string {
		return slices.DeleteFunc(slices.Clone(l.enabled), func(id string) bool { return !wanted(id) })
	})
	before := make(map[*task]bool, len(l.entries))
	for _, e := range l.entries {
		before[e.task] = true
	}
	l.refresh(func(id string) bool {
		return slices.ContainsFunc(rivals(), func(rival string) bool { return policy.MayClash(id, rival) })
	}, false)
	started := map[*entry]*task{}
	for _, e := range l.entries {
		if e.listed && (!before[e.task] || e.plugin == nil && wanted(e.id)) {
			started[e] = e.task
		}
	}
	l.firstLoads++
	l.mu.Unlock()

	for e, t := range started {
		l.await(ctx, e, t)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.firstLoads--
	l.publish()
}

// Apply brings a change of one plugin's files or listing into force, if that plugin was ever asked for.
func (l *Loader) Apply(ctx context.Context, id string) { l.reload(ctx, id, false) }

// Revive loads a plugin, and forgives its crashes.
func (l *Loader) Revive(ctx context.Context, id string) {
	if !l.reload(ctx, id, true) {
		l.LoadSome(ctx, func(other string) bool { return other == id })
	}
}

// reload reports false if the plugin is not among those that are followed and listed.
func (l *Loader) reload(ctx context.Context, id string, forgive bool) bool {
	l.mu.Lock()
	e := l.entries[id]
	wasListed := e != nil && e.listed
	l.refresh(none, false)
	if e = l.entries[id]; e == nil || !e.listed || l.lifetime.Err() != nil {
		l.mu.Unlock()
		return false
	}
	if wasListed {
		e.forgive = e.forgive || forgive
		l.startNow(e, l.load)
	}
	t := e.task
	l.mu.Unlock()
	l.await(ctx, e, t)
	l.Publish()
	return true
}

func none(string) bool { return false }

// Publish brings the catalog up to date with the plugins' states, as after a fault.
func (l *Loader) Publish() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.publish()
}

// Entry is what the loader knows of one id, at one moment.
type Entry struct {
	// Loading is set while a listed plugin waits for its first version.
	Listed, Loading bool
	// Plugin is the last version that loaded, if any. Tools are those of it that the catalog has.
	Plugin *workerhost.Plugin
	Tools  []*catalog.Tool
	// Warnings, which may take a moment, is set with Plugin.
	Warnings func() []string
	// DisabledTools are the ids that are switched off.
	DisabledTools []string
	// Err is why the newest files are not served.
	Err error
}

// Entries describes the listed plugins. The error, which comes with them, is a malformed enabled.json.
func (l *Loader) Entries() (map[string]Entry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.publishPending()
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
	l.publishPending()
	return l.entries[id].describe()
}

func (l *Loader) publishPending() {
	if l.publisher != nil {
		l.publish()
	}
}

// briefLoad keeps a broken plugin's error in view while it is tried again and fails again.
const briefLoad = 250 * time.Millisecond

func (e *entry) describe() Entry {
	if e == nil || !e.listed {
		return Entry{}
	}
	described := Entry{Listed: true, Plugin: e.serving(), DisabledTools: e.disabledTools, Err: cmp.Or(e.err, e.clash)}
	if e.plugin == nil && (e.err == nil || !e.task.concluded && !e.task.began.IsZero() && time.Since(e.task.began) > briefLoad) {
		described.Loading, described.Err = true, nil
	}
	if described.Plugin != nil {
		described.Warnings = e.warnings
		if e.plugin.State() == workerhost.Enabled {
			described.Tools = e.offered()
		}
	}
	return described
}

// Close stops watching and loading. It closes the host, which lets calls finish until ctx ends.
func (l *Loader) Close(ctx context.Context) {
	l.mu.Lock()
	first := l.lifetime.Err() == nil
	l.stop()
	l.watcher.Close()
	l.mu.Unlock()
	l.host.Close(ctx)
	if first {
		close(l.closed)
	}
	l.tasks.Wait()
}

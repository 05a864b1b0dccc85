// Package loader keeps the catalog in step with a data directory: it loads the
// plugins that plugins/enabled.json lists, if they ask for ai:tool alone.
package loader

import (
	"cmp"
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/boltstore"
)

// DefaultTimeout is the loader's limit on loading, and on calls that are not AI tool calls.
const DefaultTimeout = 10 * time.Second

// Config describes a loader. The two directories and Catalog are required.
type Config struct {
	DataDir, StateDir string
	Catalog           *catalog.Catalog
	Limits            workerhost.Limits
	// WorkerCommand and OnEvent are as in workerhost.Config.
	WorkerCommand []string
	OnEvent       func(workerhost.Event)
	// Logger takes warnings, and what plugins log. The default is slog.Default.
	Logger *slog.Logger
	// Watch applies changes on disk from the first Sync until Close.
	Watch bool
	// Only, if set, narrows the enabled plugins to those that a short command needs.
	Only func(id string) bool
}

// Loader is safe for concurrent use.
type Loader struct {
	config   Config
	files    Files
	packages *pack.Store
	host     *workerhost.Host
	log      *slog.Logger
	slots    *slots

	lifetime context.Context
	stop     context.CancelFunc
	tasks    sync.WaitGroup

	mu        sync.Mutex
	watcher   *watcher
	enabled   []string // the last good list
	listErr   error
	entries   map[string]*entry
	publisher *time.Timer
}

// New loads nothing yet. It finishes an install or uninstall that a crash interrupted.
func New(config Config) (*Loader, error) {
	config.Limits.CallTimeout = cmp.Or(config.Limits.CallTimeout, DefaultTimeout)
	config.Limits.LoadTimeout = cmp.Or(config.Limits.LoadTimeout, DefaultTimeout)
	l := &Loader{
		config: config, files: Files{DataDir: config.DataDir}, log: cmp.Or(config.Logger, slog.Default()),
		slots: newSlots(), entries: map[string]*entry{},
	}
	l.lifetime, l.stop = context.WithCancel(context.Background())
	l.packages = pack.NewStore(l.files.Root(), l.forget)
	if err := l.packages.Recover(); err != nil {
		l.warn("Plugins were not tidied after an interrupted change: %v", err)
	}
	var err error
	l.host, err = workerhost.New(workerhost.Config{
		Limits: config.Limits, WorkerCommand: config.WorkerCommand, OnEvent: l.onEvent,
		CacheDir: filepath.Join(config.StateDir, "cache"), Storage: Storage(config.StateDir),
	})
	return l, err
}

// Storage is where plugins' storage lives in a state directory.
func Storage(stateDir string) *boltstore.Store {
	return boltstore.New(filepath.Join(stateDir, "plugin-storage"))
}

// Sync reads enabled.json, loads what is new in it and drops what has left.
// It blocks until the catalog shows that. Failures are warnings, and in List.
func (l *Loader) Sync(ctx context.Context) { l.sync(ctx, "") }

// sync also loads the plugin again, if one is named.
func (l *Loader) sync(ctx context.Context, again string) {
	for _, e := range l.refresh(func(id string) bool { return id == again }) {
		l.await(ctx, e)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.publish()
}

// Plugin returns the loaded version of a plugin, for its log and condition, or nil.
func (l *Loader) Plugin(id string) *workerhost.Plugin {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.entries[id]; e != nil {
		return e.plugin
	}
	return nil
}

// Close stops watching and loading, lets calls finish until ctx ends, and stops every worker.
func (l *Loader) Close(ctx context.Context) {
	l.mu.Lock()
	l.stop()
	l.watcher.close()
	l.mu.Unlock()
	l.host.Close(ctx)
	l.tasks.Wait()
}

func (l *Loader) onEvent(event workerhost.Event) {
	switch event.Kind {
	case workerhost.EventLogged:
		LogTo(l.log, event.Plugin, event.Entry)
	case workerhost.EventCrashed:
		l.warn("Plugin %s: %v", event.Plugin, event.Err)
	case workerhost.EventFaulted:
		l.warn("Plugin %s is faulted, and its tools are withdrawn until it is enabled again or its files change: %v", event.Plugin, event.Err)
		l.mu.Lock()
		l.publish()
		l.mu.Unlock()
	}
	if l.config.OnEvent != nil {
		l.config.OnEvent(event)
	}
}

// LogTo passes an entry of a plugin's log on to the sidecar's own.
func LogTo(logger *slog.Logger, pluginID string, entry workerhost.LogEntry) {
	var level slog.Level
	_ = level.UnmarshalText([]byte(entry.Level)) // the host lets only slog's four names through
	logger.Log(context.Background(), level, "["+pluginID+"] "+entry.Message)
}

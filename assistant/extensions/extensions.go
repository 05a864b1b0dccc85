// Package extensions is the one path for managing plugins and add-ons, as the
// catalog is for calling them. Each change takes who is acting, writes its own
// audit line, and is in force in this process when it returns.
package extensions

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/internal/addontools"
	"github.com/pluginhost/pluginhost/assistant/internal/grants"
	"github.com/pluginhost/pluginhost/assistant/internal/loader"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/addon"
	"github.com/pluginhost/pluginhost/workerhost/boltstore"
)

// DefaultTimeout is the limit on loading a plugin, and on its calls that are not AI tool calls.
const DefaultTimeout = 10 * time.Second

// Config describes a manager. The two directories and Catalog are required.
type Config struct {
	DataDir, StateDir string
	// Catalog takes the tools of what is enabled.
	Catalog *catalog.Catalog
	// Audit records every change. By default nothing does.
	Audit *audit.Log
	// Limits, TotalMemoryMB and WorkerCommand are as in workerhost.Config, but the timeouts default to DefaultTimeout.
	Limits        workerhost.Limits
	TotalMemoryMB int
	WorkerCommand []string
	// OnProfile is as in workerhost.Config.
	OnProfile func(workerhost.Profile)
	// AddonMaxRunning and AddonStartsPerMinute are as in addon.Config.
	AddonMaxRunning, AddonStartsPerMinute int
	// Logger takes warnings, and what plugins log. The default is slog.Default.
	Logger *slog.Logger
	// Version is the sidecar's, as add-ons are told it.
	Version string
}

// Actor is who makes a change. The fields are those of catalog.Caller.
type Actor struct{ Interface, Who string }

// Manager is safe for concurrent use, and several processes may share its directories.
type Manager struct {
	config Config
	// tidy finishes an install or uninstall that a crash interrupted. It comes before plugins are loaded or changed.
	tidy func()

	files    loader.Files
	packages *pack.Store
	grants   grants.Store
	storage  *boltstore.Store
	keys     *keyring.Ring
	host     *workerhost.Host
	loader   *loader.Loader

	addons     *addon.Registry
	addonTools *addontools.Source
}

// New loads nothing yet, and touches no file in either directory.
func New(config Config) (m *Manager, err error) {
	config.Logger = cmp.Or(config.Logger, slog.Default())
	config.Limits.CallTimeout = cmp.Or(config.Limits.CallTimeout, DefaultTimeout)
	config.Limits.LoadTimeout = cmp.Or(config.Limits.LoadTimeout, DefaultTimeout)
	m = &Manager{
		config: config, files: loader.Files{DataDir: config.DataDir}, keys: keyring.Open(config.StateDir),
		storage: boltstore.New(filepath.Join(config.StateDir, "plugin-storage")),
		grants:  grants.Store{DataDir: config.DataDir, StateDir: config.StateDir},
	}
	m.packages = pack.NewStore(m.files.Root(), m.forgetPackage)
	m.tidy = sync.OnceFunc(func() {
		if err := m.packages.Recover(); err != nil {
			m.warn("Plugins were not tidied after an interrupted change: %v", err)
		}
	})
	host := m.HostConfig()
	host.Limits, host.TotalMemoryMB, host.WorkerCommand = config.Limits, config.TotalMemoryMB, config.WorkerCommand
	host.CacheDir, host.OnEvent, host.OnProfile = filepath.Join(config.StateDir, "cache"), m.onEvent, config.OnProfile
	if m.host, err = workerhost.New(host); err != nil {
		return nil, err
	}
	m.loader = loader.New(loader.Config{
		Files: m.files, Packages: m.packages, Grants: m.grants, Host: m.host, Catalog: config.Catalog, Logger: config.Logger,
		NamesFile: filepath.Join(config.StateDir, "tool-names.json"),
	})
	m.addons = addon.New(addon.Config{
		DataDir: config.DataDir, StateDir: config.StateDir, Version: config.Version,
		MaxRunning: config.AddonMaxRunning, StartsPerMinute: config.AddonStartsPerMinute,
	})
	m.addonTools = addontools.New(m.addons, config.Catalog, config.Logger)
	return m, nil
}

// Load fills the catalog with all that is enabled, and blocks until it is whole.
// What does not load is a warning, and its Status says why. The only error is that of ctx.
func (m *Manager) Load(ctx context.Context) error {
	m.addonTools.Sync()
	return m.LoadPlugins(ctx)
}

// LoadAndWatch is Load, after which changes on disk are followed until ctx ends or Close. Call it once.
func (m *Manager) LoadAndWatch(ctx context.Context) error {
	m.loader.Watch()
	go m.addonTools.Watch(ctx)
	return m.Load(ctx)
}

// LoadPlugins is Load without the add-ons.
func (m *Manager) LoadPlugins(ctx context.Context) error {
	m.tidy()
	m.loader.LoadAll(ctx)
	return ctx.Err()
}

// LoadTool is Load for only those that could have a tool of this name.
func (m *Manager) LoadTool(ctx context.Context, name string) error {
	m.tidy()
	m.loader.LoadSome(ctx, func(id string) bool { return policy.MayOffer(id, name) })
	if strings.HasPrefix(name, addon.ToolPrefix) {
		m.addonTools.Sync()
	}
	return ctx.Err()
}

// Close lets plugins' calls and cleanups finish until ctx ends, and stops every process.
func (m *Manager) Close(ctx context.Context) {
	m.loader.Close(ctx)
	m.addons.Close()
}

// Storage is where plugins' storage lives.
func (m *Manager) Storage() *boltstore.Store { return m.storage }

func (m *Manager) record(by Actor, action audit.Action, kind Kind, subject, detail string) {
	m.config.Audit.Record(audit.Event{Action: action, Kind: string(kind), Subject: subject, Interface: by.Interface, Who: by.Who, Detail: detail})
}

func (m *Manager) warn(format string, arguments ...any) {
	m.config.Logger.Warn(fmt.Sprintf(format, arguments...))
}

func (m *Manager) onEvent(event workerhost.Event) {
	switch event.Kind {
	case workerhost.EventLogged:
		LogTo(m.config.Logger, event.Plugin, event.Entry)
	case workerhost.EventWeakSandbox:
		m.warn("Sandbox: %v", event.Err)
	case workerhost.EventCrashed:
		m.warn("Plugin %s: %v", event.Plugin, event.Err)
		m.record(Actor{}, audit.Crash, Plugin, event.Plugin, event.Err.Error())
	case workerhost.EventFaulted:
		m.warn("Plugin %s is faulted, and its tools are withdrawn until it is enabled again or its files change: %v", event.Plugin, event.Err)
		m.loader.Publish()
		m.record(Actor{}, audit.Fault, Plugin, event.Plugin, event.Err.Error())
	}
}

// LogTo passes an entry of a plugin's log on to the sidecar's own.
func LogTo(logger *slog.Logger, pluginID string, entry workerhost.LogEntry) {
	var level slog.Level
	_ = level.UnmarshalText([]byte(entry.Level)) // the host lets only slog's four names through
	logger.Log(context.Background(), level, "["+pluginID+"] "+entry.Message)
}

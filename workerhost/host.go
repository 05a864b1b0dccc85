// Package workerhost runs JavaScript plugins, each in a sandboxed process of
// its own, and holds them to their capabilities and limits.
//
// A program that uses it calls [Main] first, makes a [Host], and then installs,
// enables and calls each [Plugin].
package workerhost

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/access"
	"github.com/pluginhost/pluginhost/workerhost/internal/child"
	"github.com/pluginhost/pluginhost/workerhost/internal/session"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// Host is a set of plugins. It is safe for concurrent use.
type Host struct {
	config  Config
	limits  Limits
	command []string
	cache   cache
	world   *access.World
	zone    func() (name string, data []byte)
	now     func() time.Time // the clock of the rate and crash windows

	totalMemory func() int64
	evicting    sync.Mutex
	sandbox     atomic.Pointer[[]string] // what the latest worker reported

	mu       sync.Mutex
	records  map[string]*record
	sessions map[*session.Session]struct{}
	retiring map[*runner]struct{}
	serving  map[*runner]struct{} // those that count towards the total memory
	spares   []*Plugin
	closed   bool
}

// New returns a host with no plugins. It starts no process.
func New(config Config) (*Host, error) {
	command := slices.Clone(config.WorkerCommand)
	var err error
	if len(command) == 0 {
		command, err = ownCommand()
	} else {
		command[0], err = exec.LookPath(command[0])
	}
	if err != nil {
		return nil, err
	}
	limits := config.Limits.WithDefaults()
	return &Host{
		config: config, limits: limits, command: command, cache: openCache(config.CacheDir, command[0]),
		world: newWorld(config), zone: sync.OnceValues(localZone), now: time.Now, totalMemory: sync.OnceValue(func() int64 { return totalMemory(config.TotalMemoryMB) }),
		records: map[string]*record{}, sessions: map[*session.Session]struct{}{},
		retiring: map[*runner]struct{}{}, serving: map[*runner]struct{}{},
	}, nil
}

// Get returns the installed version of a plugin, or nil.
func (h *Host) Get(id string) *Plugin {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.records[id]; r != nil {
		return r.current.Load()
	}
	return nil
}

// List returns the installed plugins, sorted by id.
func (h *Host) List() []*Plugin {
	h.mu.Lock()
	defer h.mu.Unlock()
	var plugins []*Plugin
	for _, id := range slices.Sorted(maps.Keys(h.records)) {
		if current := h.records[id].current.Load(); current != nil {
			plugins = append(plugins, current)
		}
	}
	return plugins
}

// Uninstall disables a plugin, forgets it and drops its storage, which is
// dropped even if the plugin is not installed. Its folder stays.
func (h *Host) Uninstall(ctx context.Context, id string) error {
	if plugin := h.Get(id); plugin != nil {
		_ = plugin.change(func(current *Plugin) error { // it fails only if another caller was first
			_ = current.disable(ctx) // a failing cleanup is in the plugin's log, and must not keep it installed
			plugin.record.uninstalled.Store(true)
			plugin.RevokeAccess()
			plugin.record.current.Store(nil)
			h.cache.remove(id)
			h.mu.Lock()
			defer h.mu.Unlock()
			delete(h.records, id)
			return nil
		})
	}
	if h.config.Storage == nil {
		return nil
	}
	if err := h.config.Storage.Drop(ctx, id); err != nil {
		return fmt.Errorf("cannot drop the storage of %s: %w", id, err)
	}
	return nil
}

// Close disables every plugin, and blocks until all workers are gone. When ctx
// ends, it stops waiting for calls and cleanups. A second call is safe.
func (h *Host) Close(ctx context.Context) {
	defer h.stopAll()
	// This also frees another caller's Enable or Disable, which ours would wait behind.
	defer context.AfterFunc(ctx, h.stopAll)()
	var disabling sync.WaitGroup
	for _, plugin := range h.List() {
		disabling.Go(func() { _ = plugin.Disable(ctx) }) // failures are in each plugin's log
	}
	disabling.Wait()
	h.mu.Lock()
	retiring := retirees(slices.Collect(maps.Keys(h.retiring)))
	h.mu.Unlock()
	_ = retiring.awaitRetired(ctx)
}

// stopAll blocks until every process is gone, and lets no other live.
func (h *Host) stopAll() {
	h.mu.Lock()
	h.closed = true
	for _, r := range h.records {
		r.gate.Set(access.Grant{}) // this closes its connections
	}
	sessions := slices.Collect(maps.Keys(h.sessions))
	h.mu.Unlock()
	for _, s := range sessions {
		s.Stop()
	}
}

func (h *Host) startProcess(pluginID string) (*child.Process, error) {
	if len(h.config.WorkerCommand) == 0 {
		if standby := child.TakeStandby(); standby != nil {
			return standby, nil
		}
	}
	return child.Start(h.command, pluginID)
}

// startSession starts a process under some limits. It does not wait for it.
func (h *Host) startSession(setup wire.Setup, limits Limits, peer session.Peer) (*session.Session, error) {
	setup.Zone, setup.ZoneData = h.zone()
	setup.MemoryLimit, setup.MaxBlockMillis = limits.memoryBytes(), limits.ToolTimeout.Milliseconds()
	process, err := h.startProcess(setup.PluginID)
	if err != nil {
		return nil, err
	}
	s := session.Start(process, setup, peer)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sessions[s] = struct{}{}
	if h.closed {
		s.Kill(session.ErrStopped)
	}
	context.AfterFunc(s.Ended(), func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.sessions, s)
	})
	return s, nil
}

func (h *Host) emit(event Event) {
	if h.config.OnEvent != nil {
		h.config.OnEvent(event)
	}
}

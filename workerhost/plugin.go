package workerhost

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/session"
)

// Plugin is one installed version of a plugin: its code, grants and config. A
// call on it runs that version and no other, even after Install or SetConfig
// has replaced it; Host.Get gives the newest. It is safe for concurrent use.
type Plugin struct {
	host     *Host
	record   *record
	dir      string
	manifest *pluginsdk.Manifest
	granted  []pluginsdk.Capability
	config   jsontext.Value
	onDemand bool
	limits   Limits
	origins  map[string]string // of its granted hosts, by name
	snapshot *snapshot
	digest   string

	mu     sync.Mutex
	worker *runner // nil while there is no process
	pool   pool
}

// Manifest returns the plugin's manifest, which the caller must not change.
func (p *Plugin) Manifest() *pluginsdk.Manifest { return p.manifest }

// Dir is the folder that the plugin was installed from, with symbolic links resolved.
func (p *Plugin) Dir() string { return p.dir }

// Digest identifies this version's manifest, code, grants and config.
func (p *Plugin) Digest() string { return p.digest }

// Config returns the JSON object that is ctx.config.
func (p *Plugin) Config() json.RawMessage { return slices.Clone([]byte(p.config)) }

// Limits are those that this version is held to.
func (p *Plugin) Limits() Limits { return p.limits }

// Info is a plugin's condition at one moment.
type Info struct {
	State State
	// Granted are the effective capabilities.
	Granted []pluginsdk.Capability
	// Err is the last crash since the plugin was enabled, which is why it is Faulted if it is.
	Err error
	// Warning says why an on-demand plugin's activate failed.
	Warning string
	// Crashes counts all since the host began, and Pending the calls under way.
	Crashes, Pending int
	// Workers counts its processes. Only a stateless plugin has more than one.
	Workers int
	// PID is that of the first, or 0. ResidentBytes is the sum of all, and 0 off Linux.
	PID           int
	ResidentBytes int64
	// Sandbox names the protections that the kernel gave its worker, or else the host's latest. Before any, ask Host.Sandbox.
	Sandbox []string
	// Commands and Panels are those of the manifest, and those that the running worker has registered.
	Commands []pluginsdk.Command
	Panels   []pluginsdk.Export
}

// Info does not wait for the worker.
func (p *Plugin) Info() Info {
	r := p.record
	r.mu.Lock()
	info := Info{State: r.state, Err: r.lastCrash, Crashes: r.allCrashes, Pending: r.pending}
	r.mu.Unlock()
	info.Granted, info.Warning = slices.Clone(p.granted), p.snapshot.Warning

	p.mu.Lock()
	if latest := p.host.sandbox.Load(); latest != nil {
		info.Sandbox = slices.Clone(*latest)
	}
	var registered registrations
	var running []*session.Session
	if w := p.worker; w != nil {
		registered = w.registered
		if w.session != nil {
			info.PID, info.Sandbox = w.session.PID(), slices.Clone(w.sandbox)
		}
	}
	for _, w := range p.workers() {
		if w.session != nil {
			running = append(running, w.session)
		}
	}
	info.Commands = overlay(p.manifest.Contributes.Commands, registered.commands, commandID)
	info.Panels = overlay(p.manifest.Contributes.Panels, registered.panels, exportID)
	p.mu.Unlock()

	info.Workers = len(running)
	for _, s := range running {
		resident, _ := s.Memory()
		info.ResidentBytes += resident
	}
	return info
}

// State is cheaper than Info.
func (p *Plugin) State() State { return p.record.getState() }

// Enable lets the plugin take calls, and forgives its crashes. Unless it is on
// demand, this starts its worker and runs activate; if that fails, the state
// stays as it was. It acts on the newest version, and a second call is safe.
func (p *Plugin) Enable(ctx context.Context) error {
	return p.change(func(current *Plugin) error {
		if p.State() == Enabled {
			return nil
		}
		if err := current.bringUp(ctx); err != nil {
			return err
		}
		p.record.setState(Enabled)
		return nil
	})
}

// Disable refuses new calls, and blocks while those under way finish, the
// cleanup and deactivate run, and the worker stops. The plugin is disabled even
// if those fail; when ctx ends, they go on in the background. It acts on the
// newest version, and a second call is safe.
func (p *Plugin) Disable(ctx context.Context) error {
	return p.change(func(current *Plugin) error { return current.disable(ctx) })
}

func (p *Plugin) disable(ctx context.Context) error {
	p.record.setState(Disabled)
	return p.retire().awaitRetired(ctx)
}

// SetConfig installs the same code with another config, and returns that
// version. An enabled plugin is activated again; if that fails, the old version stays.
func (p *Plugin) SetConfig(ctx context.Context, config json.RawMessage) (*Plugin, error) {
	compact, err := compactConfig(config)
	if err != nil {
		return nil, err
	}
	var next *Plugin
	err = p.change(func(old *Plugin) error {
		next, err = old.remake(ctx, func(next *Plugin) { next.config = compact })
		return err
	})
	return next, err
}

// SetLimits installs the same code with other limits of its own, as SetConfig does. If they are those that it has, p comes back.
func (p *Plugin) SetLimits(ctx context.Context, limits Limits) (*Plugin, error) {
	if limits = limits.Or(p.host.limits); limits == p.limits {
		return p, nil
	}
	var next *Plugin
	err := p.change(func(old *Plugin) (err error) {
		next, err = old.remake(ctx, func(next *Plugin) { next.limits = limits })
		return err
	})
	return next, err
}

// remake replaces p with a version of the same code that differs as change says. The caller holds record.changing.
func (p *Plugin) remake(ctx context.Context, change func(next *Plugin)) (*Plugin, error) {
	next := &Plugin{
		host: p.host, record: p.record, dir: p.dir, manifest: p.manifest, granted: p.granted,
		onDemand: p.onDemand, limits: p.limits, snapshot: p.snapshot, config: p.config, origins: p.origins,
	}
	change(next)
	next.digest = hashOf([]byte(next.recipe()), []byte(next.snapshot.Code))
	if next.onDemand {
		// Whether activate works may depend on the change.
		next.snapshot = &snapshot{Inputs: p.snapshot.Inputs, Files: p.snapshot.Files, Code: p.snapshot.Code, program: p.snapshot.program}
		if err := next.prove(ctx, false); err != nil {
			return nil, err
		}
	}
	if err := next.takeOver(ctx); err != nil {
		return nil, err
	}
	return next, nil
}

func (p *Plugin) change(apply func(current *Plugin) error) error {
	p.record.changing.Lock()
	defer p.record.changing.Unlock()
	current := p.record.current.Load()
	if current == nil {
		return p.errUninstalled()
	}
	return apply(current)
}

func (p *Plugin) errUninstalled() error {
	return fmt.Errorf("plugin %s is %w: it was uninstalled", p.manifest.ID, ErrNotRunning)
}

// takeOver makes p the current version. The old one's calls finish on its own worker. The caller holds record.changing.
func (p *Plugin) takeOver(ctx context.Context) error {
	r := p.record
	if r.uninstalled.Load() {
		return p.errUninstalled()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	old, state := r.current.Load(), r.getState()
	if state == Enabled || state == Faulted {
		if !p.onDemand {
			// Both versions reach the same storage, so the old cleanup comes before the new activate.
			_ = old.retire().awaitRetired(ctx) // a failure is in the log
		}
		if err := p.bringUp(ctx); err != nil {
			if state == Enabled {
				_ = old.bringUp(ctx) // if it fails, the next call tries again
			}
			return err
		}
		state = Enabled
	}
	r.current.Store(p)
	r.setState(state)
	if old != nil {
		old.retire()
	}
	return nil
}

// bringUp starts and activates the worker of a plugin that is not on demand.
func (p *Plugin) bringUp(ctx context.Context) error {
	if p.onDemand {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	p.mu.Lock()
	w := p.acquire()
	p.mu.Unlock()
	err := w.await(ctx)
	w.release()
	if err != nil {
		p.retire()
	}
	return err
}

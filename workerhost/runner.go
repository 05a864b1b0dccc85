package workerhost

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// runner is one life of a plugin's worker: started, loaded, activated, called and shut down.
type runner struct {
	plugin *Plugin
	users  sync.WaitGroup
	// ready is closed when calls may begin, or when err says why they never will.
	ready chan struct{}
	err   error

	// These are guarded by plugin.mu.
	session    *session
	sandbox    []string
	started    bool // its activation has begun
	counted    bool // its death is a crash
	registered registrations
	activated  bool
}

func (p *Plugin) newRunner() *runner { return &runner{plugin: p, ready: make(chan struct{})} }

// acquire returns the plugin's worker, and starts it if there is none. release must follow.
func (p *Plugin) acquire(forCall bool) *runner {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.worker == nil {
		p.worker = p.newRunner()
	}
	w := p.worker
	w.users.Add(1)
	w.counted = w.counted || forCall
	if !w.started {
		w.started = true
		go w.start()
	}
	return w
}

func (w *runner) release() { w.users.Done() }

func (w *runner) await(ctx context.Context) error {
	select {
	case <-w.ready:
		return w.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// start outlives the caller that caused it, because others may be waiting too.
func (w *runner) start() {
	defer close(w.ready)
	ctx, p := context.Background(), w.plugin
	if w.session == nil {
		if _, err := w.load(ctx); err != nil {
			w.abort(fmt.Errorf("%w: its worker could not load it again: %w", ErrCrashed, err))
			return
		}
	}
	if !w.activated && !p.snapshot.skipActivate {
		if err := w.activate(ctx); err != nil && !p.survives(err) {
			w.abort(fmt.Errorf("activate failed: %w", err))
			return
		}
	}
	p.mu.Lock()
	w.counted = true
	p.mu.Unlock()
}

// survives reports whether the plugin takes calls after its activate failed so.
func (p *Plugin) survives(activateErr error) bool {
	return p.onDemand && errors.As(activateErr, new(*ThrownError))
}

// abort blocks until the failed worker is gone, so that the next call starts another.
func (w *runner) abort(err error) {
	w.err = err
	if w.session == nil {
		w.exited(errStopped) // the system's failure to start a process is not the plugin's crash
		return
	}
	w.session.kill(err)
	<-w.session.ended.Done()
}

func (w *runner) load(ctx context.Context) (loaded wire.Loaded, err error) {
	p := w.plugin
	s, err := p.host.startSession(wire.Setup{PluginID: p.manifest.ID, Capabilities: p.granted, Config: p.config}, w)
	if err != nil {
		return loaded, err
	}
	answer, err := s.startUp(ctx, wire.OpLoad, "", p.snapshot.program, p.host.limits.LoadTimeout)
	if err == nil {
		err = wire.Decode(answer, &loaded)
	}
	p.mu.Lock()
	w.session, w.sandbox = s, loaded.Sandbox
	p.mu.Unlock()
	return loaded, err
}

func (w *runner) activate(ctx context.Context) (err error) {
	p := w.plugin
	if p.exports("activate") {
		_, err = w.session.startUp(ctx, wire.OpActivate, "", nil, p.host.limits.CallTimeout)
	}
	if err != nil {
		w.logged("warn", "activate failed: "+err.Error())
	}
	w.activated = true
	return err
}

func (p *Plugin) exports(function string) bool {
	return slices.Contains(p.snapshot.Loaded.Exports.Functions, function)
}

// detach takes the plugin's worker, if it has one, out of reach of new calls.
func (p *Plugin) detach() *runner {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := p.worker
	p.worker = nil
	return w
}

// retire is shutDown for a caller that does not wait. Each step has a timeout of its own.
func (w *runner) retire() { _ = w.shutDown(context.Background()) }

// shutDown lets a detached worker finish its calls, deactivates it and stops it. w may be nil.
func (w *runner) shutDown(ctx context.Context) error {
	if w == nil {
		return nil
	}
	p := w.plugin
	drained := make(chan struct{})
	go func() {
		if w.started {
			<-w.ready
		}
		w.users.Wait()
		close(drained)
	}()
	select {
	case <-drained:
	case <-ctx.Done():
		go func() {
			<-drained
			w.stop()
		}()
		return ctx.Err()
	}
	defer w.stop()
	if w.err != nil || !w.activated || !p.exports("activate") && !p.exports("deactivate") || w.session.ended.Err() != nil {
		return nil
	}
	if _, err := w.session.startUp(ctx, wire.OpDeactivate, "", nil, p.host.limits.CallTimeout); err != nil {
		w.logged("warn", "cleanup or deactivate failed: "+err.Error())
		return fmt.Errorf("cleanup or deactivate failed: %w", err)
	}
	return nil
}

func (w *runner) stop() {
	if w.session != nil {
		w.session.stop()
	}
}

func (w *runner) logged(level, message string) { w.plugin.record.logged(level, message) }

func (w *runner) exited(cause error) {
	p := w.plugin
	p.mu.Lock()
	crashed := p.worker == w && w.counted && !errors.Is(cause, errStopped) && p.record.current.Load() == p
	p.mu.Unlock()
	// Counted first, so that no call starts a fresh worker for a plugin that this faults.
	if crashed {
		p.record.crashed(cause)
	}
	p.mu.Lock()
	if p.worker == w {
		p.worker = nil
	}
	p.mu.Unlock()
}

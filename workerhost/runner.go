package workerhost

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/session"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// runner is one life of a plugin's worker: started, loaded, activated, called and shut down.
type runner struct {
	plugin *Plugin
	users  sync.WaitGroup
	// ready is closed when calls may begin, or when err says why they never will.
	ready chan struct{}
	err   error
	// retired is closed when the worker has been shut down, and retireErr is then the failure of its cleanup.
	retired   chan struct{}
	retireErr error
	// dismissed is set when it is to stop with no cleanup. timedOut is closed when the last call that timed out has ended.
	dismissed atomic.Bool
	timedOut  atomic.Pointer[<-chan struct{}]
	// measured is its session, for those that cannot wait for plugin.mu.
	measured atomic.Pointer[session.Session]
	bodies   openBodies

	// These are guarded by plugin.mu.
	session    *session.Session
	sandbox    []string
	started    bool // its activation has begun
	counted    bool // its death is a crash
	registered registrations
	activated  bool
	serving    bool // it is ready, and takes calls
	detached   bool // it gets no new calls
	callers    int
	lastUsed   time.Time
	idle       *time.Timer
	duty       duty
}

func (p *Plugin) newRunner() *runner {
	return &runner{plugin: p, ready: make(chan struct{}), retired: make(chan struct{})}
}

// acquire returns the plugin's worker, and starts it if there is none. The caller holds mu, and release must follow.
func (p *Plugin) acquire() *runner {
	if p.worker == nil {
		p.worker = p.newRunner()
	}
	w := p.worker
	w.use()
	w.begin()
	return w
}

// begin starts the worker, unless that has been done. The caller holds plugin.mu.
func (w *runner) begin() {
	if !w.started {
		w.started = true
		go w.start()
	}
}

// use keeps the worker from being shut down until release. The caller holds plugin.mu.
func (w *runner) use() {
	w.users.Add(1)
	w.callers++
}

// acquireForCall looks at the state under the lock that Disable needs, so that no worker starts behind its back.
func (p *Plugin) acquireForCall() (*runner, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if state := p.State(); state != Enabled {
		return nil, p.record.notRunning(state)
	}
	w := p.acquire()
	w.counted = true
	return w, nil
}

func (w *runner) release() {
	w.plugin.mu.Lock()
	defer w.plugin.mu.Unlock()
	if w.callers--; w.idle != nil {
		w.lastUsed = time.Now()
	}
	w.users.Done()
}

func (w *runner) await(ctx context.Context) error {
	select {
	case <-w.ready:
		return w.err // without asking for ctx.Done, which a caller may take as the sign that it is about to wait
	default:
	}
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
	if err := p.host.makeRoom(w); err != nil {
		w.abort(err)
		return
	}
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
	if err := p.host.makeRoom(w); err != nil {
		w.abort(err)
		return
	}
	context.AfterFunc(w.session.Ended(), func() { p.host.leaveRoom(w) }) // makeRoom may have come after its exit
	p.mu.Lock()
	defer p.mu.Unlock()
	w.counted, w.serving, w.lastUsed = true, true, time.Now()
	if p.manifest.Stateless && !w.detached {
		w.stopWhenIdle()
		p.serveWaiting(w.lastUsed)
	}
}

// survives reports whether the plugin takes calls after its activate failed so.
func (p *Plugin) survives(activateErr error) bool {
	return p.onDemand && errors.As(activateErr, new(*ThrownError))
}

// abort blocks until the failed worker is gone, so that the next call starts another.
func (w *runner) abort(err error) {
	w.err = err
	if w.session == nil {
		w.Exited(session.ErrStopped) // the system's failure to start a process is not the plugin's crash
		return
	}
	if errors.Is(err, ErrNoRoom) {
		err = session.ErrStopped
	}
	w.session.Kill(err)
	<-w.session.Ended().Done()
	w.plugin.host.leaveRoom(w) // makeRoom may have come after its exit
}

func (w *runner) load(ctx context.Context) (loaded wire.Loaded, err error) {
	p := w.plugin
	setup := wire.Setup{PluginID: p.manifest.ID, Capabilities: p.granted, Access: p.accessNames(), Config: p.config, ThrowsAreExpected: p.isTestFile()}
	setup.Profile = p.host.config.OnProfile != nil
	s, err := p.host.startSession(setup, p.limits, w)
	if err != nil {
		return loaded, err
	}
	w.measured.Store(s)
	answer, err := callOnce(ctx, s, p.record.nextCallID(), wire.Call{Op: wire.OpLoad, Arguments: p.snapshot.program, Timeout: p.limits.LoadTimeout})
	if err == nil {
		err = wire.Decode(answer, &loaded)
	}
	if err == nil {
		p.host.noteSandbox(loaded.Sandbox)
	}
	p.mu.Lock()
	w.session, w.sandbox = s, loaded.Sandbox
	p.mu.Unlock()
	return loaded, err
}

func (w *runner) activate(ctx context.Context) (err error) {
	p := w.plugin
	if p.exports("activate") {
		_, err = callOnce(ctx, w.session, p.record.nextCallID(), wire.Call{Op: wire.OpActivate, Timeout: p.limits.CallTimeout})
	}
	if err != nil {
		w.warn("activate failed: " + err.Error())
	}
	w.activated = true
	return err
}

// callOnce is a call that no other worker could take over, so it says why the process ended.
func callOnce(ctx context.Context, s *session.Session, id uint32, call wire.Call) ([]byte, error) {
	call.Deadline = time.Now().Add(call.Timeout)
	c := &session.Call{Call: call, ID: id}
	value, err := s.Call(ctx, c)
	if errors.Is(err, session.ErrNotBegun) {
		<-s.Ended().Done()
		return nil, context.Cause(s.Ended())
	}
	return value, explain(c, err)
}

func (p *Plugin) exports(function string) bool {
	return slices.Contains(p.snapshot.Loaded.Exports.Functions, function)
}

func (w *runner) stop() {
	if w.session != nil {
		w.session.Stop()
	}
}

func (w *runner) warn(message string) {
	w.plugin.record.logged(LogEntry{Level: "warn", Message: message})
}

func (w *runner) Logged(call *session.Call, log wire.Log) {
	if log.Profile != nil {
		w.plugin.host.profiled(log.Profile)
		return
	}
	entry := LogEntry{Level: log.Level, Message: log.Message, Call: log.Call, Uncaught: log.Uncaught}
	if call != nil {
		entry.Tool = call.Tool
	}
	w.plugin.record.logged(entry)
}

func (w *runner) Exited(cause error) {
	p := w.plugin
	var events []Event
	p.host.leaveRoom(w)
	p.mu.Lock()
	// Counted under the lock, so that no call starts a fresh worker for a plugin that this faults.
	if p.detach(w) && w.counted && !errors.Is(cause, session.ErrStopped) && p.record.current.Load() == p {
		events = p.record.crashed(cause)
		if p.State() == Faulted {
			p.retireLocked()
		}
	}
	p.mu.Unlock()
	// The plugin is rid of this worker by now, so a listener may enable, disable or uninstall it.
	for _, event := range events {
		p.host.emit(event)
	}
}

package workerhost

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// lastWords is how long a worker that stops may go on with a call that has timed out. Its watchdog needs that to log where the code was.
const lastWords = 400 * time.Millisecond

// retirees are workers that shut down in the background.
type retirees []*runner

// retire takes the plugin's workers out of reach of new calls, and shuts them down in the background.
func (p *Plugin) retire() retirees {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.retireLocked()
}

func (p *Plugin) retireLocked() retirees {
	p.handOverWaiting()
	workers := p.workers()
	for _, w := range workers {
		w.retire()
	}
	return workers
}

// retire shuts down one worker, unless that is under way. The caller holds plugin.mu.
func (w *runner) retire() {
	if !w.plugin.detach(w) {
		return
	}
	h := w.plugin.host
	h.mu.Lock()
	defer h.mu.Unlock()
	h.retiring[w] = struct{}{}
	go func() {
		w.retireErr = w.shutDown()
		close(w.retired)
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.retiring, w)
	}()
}

// dismiss stops a stateless plugin's worker that is still busy with a cancelled call, once its other calls have ended.
func (w *runner) dismiss() {
	w.plugin.mu.Lock()
	defer w.plugin.mu.Unlock()
	w.dismissed.Store(true)
	w.retire()
}

// stopWhenIdle retires a stateless plugin's worker after the idle timeout. The caller holds plugin.mu.
func (w *runner) stopWhenIdle() {
	p := w.plugin
	w.idle = time.AfterFunc(p.limits.IdleTimeout, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		since, idle := w.idleSince()
		switch left := p.limits.IdleTimeout - time.Since(since); {
		case w.detached:
		case !idle:
			w.idle.Reset(p.limits.IdleTimeout)
		case left > 0:
			w.idle.Reset(left)
		default:
			w.retire()
		}
	})
}

// idleSince reports whether the worker could stop with nothing lost, and when its last call ended. The caller holds plugin.mu.
func (w *runner) idleSince() (since time.Time, idle bool) {
	registered := len(w.registered.commands)+len(w.registered.panels) > 0
	return w.lastUsed, w.plugin.manifest.Stateless && w.serving && !w.detached && w.callers == 0 && !registered
}

// awaitRetired gives up the wait when ctx ends, and the shutdown goes on.
func (workers retirees) awaitRetired(ctx context.Context) (err error) {
	for _, w := range workers {
		select {
		case <-w.retired:
			err = cmp.Or(err, w.retireErr)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return err
}

// shutDown lets the worker finish its calls, deactivates it and stops it. Each step has a timeout of its own.
func (w *runner) shutDown() error {
	p := w.plugin
	if w.started {
		<-w.ready
	}
	w.users.Wait()
	defer w.stop()
	if w.err != nil || !w.activated || w.dismissed.Load() {
		return nil
	}
	if done := w.timedOut.Load(); done != nil {
		select {
		case <-*done:
		case <-time.After(lastWords):
		}
	}
	if !p.exports("activate") && !p.exports("deactivate") || w.session.Ended().Err() != nil {
		return nil
	}
	if _, err := callOnce(context.Background(), w.session, p.record.nextCallID(), wire.Call{Op: wire.OpDeactivate, Timeout: p.limits.CallTimeout}); err != nil {
		w.warn("cleanup or deactivate failed: " + err.Error())
		return fmt.Errorf("cleanup or deactivate failed: %w", err)
	}
	return nil
}

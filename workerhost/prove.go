package workerhost

import (
	"context"
	"slices"
	"time"
	"weak"
)

// How many proving workers wait for a first call, and for how long.
const (
	maxSpares = 2
	spareLife = 2 * time.Second
)

// prove runs the module's top-level code, and completes the snapshot with what that shows.
func (p *Plugin) prove(ctx context.Context, inspect bool) error {
	w := p.newRunner()
	loaded, err := w.load(ctx)
	p.snapshot.Loaded = loaded
	if err == nil && inspect {
		err = w.inspect(ctx)
	}
	if err != nil {
		w.stop()
		return loadProblem(ctx, p.manifest, "loading", err)
	}
	if p.onDemand {
		if err := w.activate(ctx); err != nil {
			p.snapshot.Warning = "activate failed: " + err.Error()
			if !p.survives(err) {
				p.snapshot.skipActivate = true
				w.stop()
				return ctx.Err()
			}
		}
	}
	if p.onDemand && loaded.Exports.Defines && !inspect {
		w.findStaleTools(ctx)
		defer p.host.endSpare(p)
	}
	p.mu.Lock()
	if w.session.Ended().Err() == nil {
		p.worker = w
	}
	p.mu.Unlock()
	p.host.keepSpare(p)
	return nil
}

// keepSpare saves a first call that comes soon from loading the module again.
func (h *Host) keepSpare(p *Plugin) {
	spare := weak.Make(p) // the timer must not keep a version in memory
	time.AfterFunc(spareLife, func() { h.endSpare(spare.Value()) })
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.spares = append(h.spares, p); len(h.spares) > maxSpares {
		go h.spares[0].dropSpare()
		h.spares = slices.Delete(h.spares, 0, 1)
	}
}

// endSpare does nothing for nil.
func (h *Host) endSpare(p *Plugin) {
	if p == nil {
		return
	}
	p.dropSpare()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.spares = slices.DeleteFunc(h.spares, func(spare *Plugin) bool { return spare == p })
}

func (p *Plugin) dropSpare() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.worker != nil && !p.worker.started {
		p.retireLocked()
	}
}

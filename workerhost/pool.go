package workerhost

import (
	"context"
	"slices"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/session"
)

const (
	// maxWorkers is the most that one stateless plugin gets.
	maxWorkers = 4
	// growAfter is how long a call waits for a busy worker before another starts. That is about what a start costs.
	growAfter = 10 * time.Millisecond
	// A worker that acknowledges calls within brisk of each other is sent several at once, up to maxDepth.
	brisk    = 3 * time.Millisecond
	maxDepth = 64
)

// pool spreads the calls of a stateless plugin over its workers. It is guarded by Plugin.mu.
//
// Calls wait here for a worker that is free. Only while they are short and many do they
// go ahead, to be run in batches; one that then meets a long call is taken back.
type pool struct {
	// extras are the workers beside Plugin.worker.
	extras  []*runner
	waiting []chan *runner
}

// duty is what the pool knows of one worker. It is guarded by Plugin.mu.
type duty struct {
	// queued counts the calls that it was given and has not acknowledged, and depth is how many it may be given.
	queued, depth int
	// stirred is when it last acknowledged a call, or was given one while it had none.
	stirred time.Time
}

func (d *duty) hasRoom(now time.Time) bool {
	return d.queued == 0 || d.queued < d.depth && now.Sub(d.stirred) < brisk
}

// workers lists those that take calls. The caller holds mu.
func (p *Plugin) workers() []*runner {
	if p.worker == nil {
		return nil
	}
	return append([]*runner{p.worker}, p.pool.extras...)
}

// takeTurn blocks until a worker is free for a call, and trades the caller's use of first for a use of that one.
// endTurn must follow. After an error, which is ErrNotBegun if it must find a worker anew, the caller still uses first.
func (p *Plugin) takeTurn(ctx context.Context, first *runner, deadline time.Time) (w *runner, err error) {
	p.mu.Lock()
	now := time.Now()
	if first.dismissed.Load() {
		p.mu.Unlock()
		return nil, session.ErrNotBegun // it may never get out of the cancelled call
	}
	if first.detached {
		w = first.give(now) // it finishes the calls that it has
	} else if len(p.pool.waiting) == 0 {
		w = p.giveFreeWorker(now)
	}
	if w == nil {
		turn := make(chan *runner, 1)
		p.pool.waiting = append(p.pool.waiting, turn)
		p.mu.Unlock()
		w, err = p.awaitTurn(ctx, turn, deadline)
	} else {
		p.mu.Unlock()
	}
	if err != nil {
		return nil, err
	}
	first.release()
	return w, nil
}

func (p *Plugin) awaitTurn(ctx context.Context, turn chan *runner, deadline time.Time) (w *runner, err error) {
	timer := time.NewTimer(min(growAfter, time.Until(deadline)))
	defer timer.Stop()
	for err == nil {
		select {
		case w = <-turn:
			if w == nil {
				return nil, session.ErrNotBegun
			}
			return w, nil
		case <-ctx.Done():
			err = ctx.Err()
		case <-timer.C:
			if left := time.Until(deadline); left > 0 {
				p.grow()
				timer.Reset(min(10*growAfter, left))
			} else {
				err = ErrTimeout
			}
		}
	}
	p.mu.Lock()
	p.pool.waiting = slices.DeleteFunc(p.pool.waiting, func(other chan *runner) bool { return other == turn })
	p.mu.Unlock()
	if len(turn) > 0 {
		if w = <-turn; w != nil {
			w.endTurn(false)
			w.release()
		}
	}
	return nil, err
}

// giveFreeWorker prefers the first, so that the others fall idle. It returns nil if none is free. The caller holds mu.
func (p *Plugin) giveFreeWorker(now time.Time) *runner {
	var best *runner
	consider := func(w *runner) {
		if w != nil && w.serving && w.duty.hasRoom(now) && (best == nil || w.duty.queued < best.duty.queued) {
			best = w
		}
	}
	consider(p.worker)
	for _, w := range p.pool.extras {
		consider(w)
	}
	if best == nil {
		return nil
	}
	return best.give(now)
}

// give counts one more call for the worker. The caller holds plugin.mu.
func (w *runner) give(now time.Time) *runner {
	if w.duty.queued == 0 {
		if now.Sub(w.duty.stirred) >= brisk {
			w.duty.depth = 1
		}
		w.duty.stirred = now
	}
	w.duty.queued++
	w.use()
	return w
}

// endTurn notes that a call no longer waits for the worker, or keeps it busy.
func (w *runner) endTurn(began bool) {
	p := w.plugin
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if now.Sub(w.duty.stirred) >= brisk {
		w.duty.depth = 1
	} else if len(p.pool.waiting) > 0 {
		w.duty.depth = min(w.duty.depth+1, maxDepth)
	}
	if w.duty.queued--; began {
		w.duty.stirred = now
	}
	p.serveWaiting(now)
}

// serveWaiting gives out the workers that are free. With none left, the waiting calls begin again. The caller holds mu.
func (p *Plugin) serveWaiting(now time.Time) {
	for len(p.pool.waiting) > 0 {
		w := p.giveFreeWorker(now)
		if w == nil && p.worker != nil {
			return
		}
		p.pool.waiting[0] <- w
		p.pool.waiting = p.pool.waiting[1:]
	}
}

// handOverWaiting shares the waiting calls among workers that are about to retire, and so finish them. The caller holds mu.
func (p *Plugin) handOverWaiting() {
	serving := slices.DeleteFunc(p.workers(), func(w *runner) bool { return !w.serving })
	if len(serving) == 0 {
		return
	}
	for i, turn := range p.pool.waiting {
		turn <- serving[i%len(serving)].give(time.Now())
	}
	p.pool.waiting = nil
}

// grow starts another worker, unless there is one on its way for each call that waits.
func (p *Plugin) grow() {
	p.mu.Lock()
	defer p.mu.Unlock()
	workers := p.workers()
	starting := len(slices.DeleteFunc(slices.Clone(workers), func(w *runner) bool { return w.serving }))
	if len(workers) > 0 && len(workers) < maxWorkers && starting < len(p.pool.waiting) && p.host.hasRoomLike(workers[0]) {
		w := p.newRunner()
		p.pool.extras = append(p.pool.extras, w)
		w.begin()
	}
}

func (w *runner) isDetached() bool {
	w.plugin.mu.Lock()
	defer w.plugin.mu.Unlock()
	return w.detached
}

// detach takes a worker out of reach of new calls, and reports whether it was in reach. The caller holds mu.
func (p *Plugin) detach(w *runner) bool {
	rest := p.workers()
	i := slices.Index(rest, w)
	w.detached = true
	if i < 0 {
		return false
	}
	p.worker, p.pool.extras = nil, nil
	if rest = slices.Delete(rest, i, i+1); len(rest) > 0 {
		p.worker, p.pool.extras = rest[0], rest[1:]
	}
	if w.idle != nil {
		w.idle.Stop()
	}
	p.serveWaiting(time.Now())
	return true
}

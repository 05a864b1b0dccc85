package workerhost

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// leastWorker is about what a worker takes before it has loaded anything.
const leastWorker = 3 << 20

// totalMemory is Config.TotalMemoryMB in bytes.
func totalMemory(megabytes int) int64 {
	if megabytes > 0 {
		return int64(megabytes) << 20
	}
	available := uint64(math.MaxInt64)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := source(); err == nil {
			available = min(available, limit)
		}
	}
	return int64(available / 2)
}

// makeRoom counts a worker among those that serve, if all fit in the total. It stops idle
// stateless workers for that, the longest idle first, and blocks until they are gone.
// It is called before the worker's process starts, and again when its size is known.
func (h *Host) makeRoom(w *runner) error {
	h.mu.Lock()
	h.serving[w] = struct{}{}
	alone := len(h.serving) == 1
	h.mu.Unlock()
	if alone && h.config.TotalMemoryMB <= 0 {
		return nil // its own limit bounds it, and a short command need not ask for the machine's memory
	}
	w.ownMemory(true)
	if h.memoryInUse(false) <= h.totalMemory() {
		return nil
	}
	h.evicting.Lock()
	defer h.evicting.Unlock()
	for fresh := true; h.memoryInUse(fresh) > h.totalMemory(); fresh = false {
		if !h.awaitOneRetiree() && !h.stopOneIdleWorker() {
			h.leaveRoom(w) // at once, so that of two that start together one may fit
			return fmt.Errorf("%w: plugin %s cannot start, because all workers together may hold %d MB; disable another plugin, or raise --total-memory",
				ErrNoRoom, w.plugin.manifest.ID, h.totalMemory()>>20)
		}
	}
	return nil
}

func (h *Host) leaveRoom(w *runner) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.serving, w)
}

// hasRoomLike reports whether another worker of that size fits, with none stopped for it.
func (h *Host) hasRoomLike(w *runner) bool {
	return h.memoryInUse(false)+w.ownMemory(false) <= h.totalMemory()
}

func (h *Host) servingWorkers() []*runner {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Keys(h.serving))
}

// memoryInUse leaves out the program's code, which all workers share. Unless it is fresh, it may be seconds old.
func (h *Host) memoryInUse(fresh bool) (bytes int64) {
	for _, w := range h.servingWorkers() {
		bytes += w.ownMemory(fresh)
	}
	return bytes
}

func (w *runner) ownMemory(fresh bool) int64 {
	s := w.measured.Load()
	if s == nil {
		return leastWorker
	}
	if fresh {
		s.Memory()
	}
	return max(s.LastOwnMemory(), leastWorker)
}

// awaitOneRetiree blocks until a worker that has only its cleanup left is gone, and reports false if there is none.
func (h *Host) awaitOneRetiree() bool {
	for _, w := range h.servingWorkers() {
		w.plugin.mu.Lock()
		h.mu.Lock()
		_, retiring := h.retiring[w]
		h.mu.Unlock()
		leaving := retiring && w.serving && w.callers == 0
		w.plugin.mu.Unlock()
		if leaving {
			<-w.retired
			h.leaveRoom(w)
			return true
		}
	}
	return false
}

// stopOneIdleWorker blocks until it is gone, and reports false if there is none.
func (h *Host) stopOneIdleWorker() bool {
	type candidate struct {
		worker *runner
		since  time.Time
	}
	var idle []candidate
	for _, w := range h.servingWorkers() {
		w.plugin.mu.Lock()
		if since, isIdle := w.idleSince(); isIdle {
			idle = append(idle, candidate{w, since})
		}
		w.plugin.mu.Unlock()
	}
	if len(idle) == 0 {
		return false
	}
	w := slices.MinFunc(idle, func(a, b candidate) int { return a.since.Compare(b.since) }).worker
	w.plugin.mu.Lock()
	_, stillIdle := w.idleSince()
	if stillIdle {
		w.retire()
	}
	w.plugin.mu.Unlock()
	if stillIdle {
		_ = retirees{w}.awaitRetired(context.Background()) // a failing cleanup is in its log
	}
	return true
}

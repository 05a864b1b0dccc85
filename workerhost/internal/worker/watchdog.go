package worker

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

const (
	tick = 50 * time.Millisecond
	// grace spares a turn that only just runs over.
	grace = 100 * time.Millisecond
	// Elsewhere the worker must hold itself to its limit.
	hostSeesMemory = runtime.GOOS == "linux"
)

// watchdog ends the process when a turn of the event loop outlasts its
// deadline. It ticks only while there are turns, so an idle worker never wakes.
type watchdog struct {
	link        *link
	memoryLimit uint64
	// starting is the call that has begun and is not yet acknowledged.
	starting atomic.Uint32

	mu       sync.Mutex
	timer    *time.Timer
	awake    bool
	busy     bool      // there was a turn since the last tick
	deadline time.Time // zero between turns
	// credit is the time spent in turns, less that of the last trim.
	credit time.Duration
}

// begin marks the start of a turn, or gives the running one another deadline.
func (d *watchdog) begin(deadline time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.deadline, d.busy = deadline, true
	if !d.awake {
		d.awake = true
		d.timer = time.AfterFunc(tick, d.check)
		d.link.sendAwake()
	}
}

func (d *watchdog) end(took time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.deadline, d.busy = time.Time{}, true
	d.credit += took
}

func (d *watchdog) check() {
	if !hostSeesMemory {
		var memory runtime.MemStats
		if runtime.ReadMemStats(&memory); memory.Sys-memory.HeapReleased > d.memoryLimit {
			d.link.die(wire.KindOverLimit, d.starting.Load)
		}
	}
	if d.fallsIdle() {
		d.trim()
	}
}

// fallsIdle acts on one tick, and reports whether it was the last.
func (d *watchdog) fallsIdle() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	running := !d.deadline.IsZero()
	if running && time.Since(d.deadline) > grace {
		d.link.die(wire.KindStuck, d.starting.Load)
	}
	if running || d.busy {
		d.busy = false
		d.timer.Reset(tick)
		return false
	}
	d.awake = false
	d.link.send(wire.KindIdle, 0)
	return true
}

// trim gives garbage back to the system. It takes no more time than the work
// that made the garbage, so a timer that fires each second does not collect a large heap each second.
func (d *watchdog) trim() {
	d.mu.Lock()
	earned := d.credit > 0
	d.mu.Unlock()
	if !earned {
		return
	}
	began := time.Now()
	debug.FreeOSMemory()
	d.mu.Lock()
	d.credit = -time.Since(began)
	d.mu.Unlock()
}

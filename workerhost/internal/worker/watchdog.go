package worker

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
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
	trimmed  uint64    // bytes allocated in all, at the last trim
}

// begin marks the start of a turn, or gives the running one another deadline.
func (d *watchdog) begin(deadline time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.deadline, d.busy = deadline, true
	if !d.awake {
		d.awake = true
		d.link.send(wire.KindAwake, 0)
		d.timer = time.AfterFunc(tick, d.check)
	}
}

func (d *watchdog) end() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.deadline, d.busy = time.Time{}, true
}

func (d *watchdog) check() {
	memory := readMemory()
	if memory.held > d.memoryLimit && !hostSeesMemory {
		d.link.die(wire.KindOverLimit, d.starting.Load)
	}
	if d.settle(memory) {
		debug.FreeOSMemory()
	}
}

// settle acts on one tick, and reports whether garbage should now go back to the system.
func (d *watchdog) settle(memory memoryUse) (trim bool) {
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
	// A collection costs as much as the live heap is large, so it must win a fair part of that.
	if memory.allocated-d.trimmed < max(memory.live/2, 512<<10) {
		return false
	}
	d.trimmed = memory.allocated
	return true
}

type memoryUse struct{ held, live, allocated uint64 }

func readMemory() memoryUse {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
		{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"},
	}
	metrics.Read(samples)
	return memoryUse{
		held: samples[0].Value.Uint64() - samples[1].Value.Uint64(),
		live: samples[2].Value.Uint64(), allocated: samples[3].Value.Uint64(),
	}
}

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
	// Past longestTick, a tick counts only processor time: machine code has held it up, or else the process was paused.
	longestTick = 5 * tick
	// grace spares code that only just runs over, or that stops when its signal aborts.
	grace = 100 * time.Millisecond
	// pulse is how often a worker that runs tells the host so.
	pulse = 200 * time.Millisecond
	// Elsewhere the worker must hold itself to its limit.
	hostSeesMemory = runtime.GOOS == "linux"
)

// watchdog ends the process when one call's code has run for its whole timeout
// without a break. It ticks only while there are turns, so an idle worker never wakes.
type watchdog struct {
	link        *link
	memoryLimit uint64
	// interrupt stops the JavaScript that runs, so that the loop can say where it was.
	interrupt func()
	// starting is the call that has begun and is not yet acknowledged.
	starting atomic.Uint32
	// stuck is set once the process must end.
	stuck atomic.Bool

	mu             sync.Mutex
	timer          *time.Timer
	awake          bool
	busy           bool // there was a turn since the last tick
	ticked, pulsed time.Time
	cpu            time.Duration // the process's, at the last tick
	// began is zero between turns. In one, the code of owner runs, and may do so for allowance.
	began     time.Time
	owner     any
	allowance time.Duration
	// spent is each owner's share of this turn. One turn can resume many calls that awaited the same promise.
	spent map[any]time.Duration
	// credit is the time spent in turns, less that of the last trim.
	credit time.Duration
}

// begin marks the start of a turn.
func (d *watchdog) begin(now time.Time, owner any, allowance time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.began, d.owner, d.allowance, d.spent, d.busy = now, owner, allowance, nil, true
	if !d.awake {
		d.awake, d.ticked, d.pulsed = true, now, now
		d.timer = time.AfterFunc(tick, d.check)
		d.link.sendAwake()
	}
}

// charge makes the rest of the turn another owner's.
func (d *watchdog) charge(owner any, allowance time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.owner, d.allowance = owner, allowance
}

// end returns how long the turn took.
func (d *watchdog) end() time.Duration {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stuck.Load() {
		d.die()
	}
	took := time.Since(d.began)
	d.credit += took
	d.began, d.owner, d.busy = time.Time{}, nil, true
	return took
}

func (d *watchdog) die() { d.link.die(wire.KindStuck, d.starting.Load) }

func (d *watchdog) check() {
	d.checkMemory()
	if d.fallsIdle() {
		d.trim()
		d.checkMemory()
	}
}

func (d *watchdog) checkMemory() {
	if hostSeesMemory {
		return
	}
	held := heldMemory()
	if held > d.memoryLimit {
		d.link.die(wire.KindOverLimit, d.starting.Load)
	}
	d.link.send(wire.KindMemory, uint32(held>>10))
}

func heldMemory() uint64 {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return memory.Sys - memory.HeapReleased
}

// fallsIdle acts on one tick, and reports whether it was the last.
func (d *watchdog) fallsIdle() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	now, cpu, running := time.Now(), cpuTime(), !d.began.IsZero()
	if running {
		d.count(min(now.Sub(d.ticked), now.Sub(d.began), max(longestTick, cpu-d.cpu)))
	}
	d.cpu = cpu
	if !running && !d.busy {
		d.awake = false
		d.link.send(wire.KindIdle, 0)
		return true
	}
	if now.Sub(d.pulsed) >= pulse {
		d.pulsed = now
		d.link.send(wire.KindAwake, 0)
	}
	d.busy, d.ticked = false, now
	d.timer.Reset(tick)
	return false
}

// count adds to the time of the code that runs. The caller holds mu.
func (d *watchdog) count(elapsed time.Duration) {
	if d.stuck.Load() {
		d.die() // the interrupt has not reached it, so it is inside a built-in
	}
	if d.spent == nil {
		d.spent = map[any]time.Duration{}
	}
	d.spent[d.owner] += elapsed
	if d.spent[d.owner]-grace > d.allowance {
		d.stuck.Store(true)
		d.interrupt()
	}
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

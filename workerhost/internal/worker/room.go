package worker

import (
	_ "embed"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// lightArguments are not worth a look at the heap.
const lightArguments = 8 << 20

// room is what the heap may still grow by. Garbage counts as used.
func (w *worker) room() int64 {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return wire.HeapLimit(w.setup.MemoryLimit) - int64(memory.HeapAlloc)
}

//go:embed forget.js
var forgetScript string

// collect frees all garbage.
func (w *worker) collect() {
	_, err := w.realm.VM.RunScript("sidecar:forget", forgetScript)
	realm.Must(err)
	debug.FreeOSMemory()
}

// refuseHeavy fails a call whose arguments do not fit beside what the plugin holds, so that they cannot crash it.
func (w *worker) refuseHeavy(c *call) (refused bool) {
	if c.Weight < lightArguments {
		return false
	}
	if c.Weight <= w.room() {
		return false
	}
	w.collect()
	left := w.room()
	if c.Weight <= left {
		return false
	}
	w.fail(c, wire.Failure{Reason: wire.TooLarge, Unstarted: true, Message: fmt.Sprintf(
		"the arguments would take about %d MB in the plugin, which has %d MB left under its memory limit of %d MB; send fewer values",
		c.Weight>>20, max(left, 0)>>20, w.setup.MemoryLimit>>20)})
	return true
}

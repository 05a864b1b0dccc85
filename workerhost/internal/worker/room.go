package worker

import (
	"fmt"
	"runtime"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// lightArguments are not worth a look at the heap.
const lightArguments = 8 << 20

// refuseHeavy fails a call whose arguments do not fit beside what the plugin holds, so that they cannot crash it.
func (w *worker) refuseHeavy(c *call) (refused bool) {
	if c.Weight < lightArguments {
		return false
	}
	room := func() int64 {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return wire.HeapLimit(w.setup.MemoryLimit) - int64(memory.HeapAlloc)
	}
	if c.Weight <= room() {
		return false
	}
	runtime.GC()
	left := room()
	if c.Weight <= left {
		return false
	}
	w.fail(c, wire.Failure{Reason: wire.TooLarge, Unstarted: true, Message: fmt.Sprintf(
		"the arguments would take about %d MB in the plugin, which has %d MB left under its memory limit of %d MB; send fewer values",
		c.Weight>>20, max(left, 0)>>20, w.setup.MemoryLimit>>20)})
	return true
}

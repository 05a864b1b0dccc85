package worker

import (
	"runtime"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

const (
	// A shorter turn has not filled enough memory to be worth a look.
	heavyTurn = 2 * time.Millisecond
	// worthRecycling is in bytes.
	worthRecycling = 16 << 20
	// bytesPerObject is how many bytes of new pages cost as much as collecting one object.
	bytesPerObject = 200
)

// recycle collects after a turn that made large buffers, so that the next one reuses their pages.
// New pages cost 0.5 ms a megabyte, and the collector would wait until the heap had grown fivefold.
func (w *worker) recycle(turn time.Duration) {
	// The garbage of heavy arguments must not be there when the plugin next makes one large allocation.
	dropped := w.argumentGarbage
	w.argumentGarbage = 0
	if dropped > wire.HeapLimit(w.setup.MemoryLimit)/8 {
		runtime.GC()
		return
	}
	if turn < heavyTurn {
		return
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	fresh := min(memory.TotalAlloc-w.allocated, memory.HeapAlloc)
	w.allocated = memory.TotalAlloc
	if fresh >= worthRecycling && memory.HeapObjects < fresh/bytesPerObject {
		runtime.GC()
	}
}

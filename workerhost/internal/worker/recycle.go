package worker

import (
	"runtime"
	"runtime/metrics"
	"time"
)

const (
	// A shorter turn has not filled enough memory to be worth a look.
	heavyTurn = 2 * time.Millisecond
	// worthRecycling is in bytes.
	worthRecycling = 16 << 20
)

// recycle collects after a turn that made large buffers, so that the next one reuses their pages.
// New pages cost 0.5 ms a megabyte, and the collector would wait until the heap had grown fivefold.
// It does so only if there are few pointers to follow, which makes it cheaper than the pages.
func recycle(turn time.Duration) {
	if turn < heavyTurn {
		return
	}
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	fresh := int64(heap[0].Value.Uint64()) - int64(heap[1].Value.Uint64())
	if fresh >= worthRecycling && int64(heap[2].Value.Uint64()) < fresh/4 {
		runtime.GC()
	}
}

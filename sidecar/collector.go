package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// A small heap may grow to about 20 MB, so that it is not collected hundreds of times a second. A large one may double.
	smallHeap                  = 8 << 20
	smallPercent, largePercent = 500, 100
	// Garbage is given back to the system when there has been no collection for a while, and soon after the start.
	quietAfterWork, quietAfterStart = 2 * time.Second, 100 * time.Millisecond
)

// paceCollector suits the collector to a host that is mostly small or idle, and now and then holds large calls.
// Left alone, Go would keep the garbage of the last burst for minutes.
func paceCollector() {
	percent := 0
	if os.Getenv("GOGC") == "" {
		percent = smallPercent
		debug.SetGCPercent(percent)
	}
	trim := time.AfterFunc(quietAfterStart, debug.FreeOSMemory)
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/cycles/automatic:gc-cycles"}}
	var cycles uint64
	afterEachCollection(func() {
		metrics.Read(samples)
		wanted := smallPercent
		if samples[0].Value.Uint64() > smallHeap {
			wanted = largePercent
		}
		if percent != 0 && percent != wanted {
			percent = wanted
			debug.SetGCPercent(percent)
		}
		if now := samples[1].Value.Uint64(); now != cycles {
			cycles = now
			trim.Reset(quietAfterWork)
		}
	})
}

func afterEachCollection(run func()) {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		run()
		afterEachCollection(run)
	}, struct{}{})
}

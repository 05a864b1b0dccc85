package spin

import (
	"os"
	"runtime"
	"sync/atomic"
	"time"
)

const (
	reviewInterval = 20 * time.Millisecond
	// A narrowed process learns of other input only when it sleeps, so it does that at least this often.
	longestAwake = time.Millisecond
)

// narrowing is the state of NarrowWhilePolling.
var narrowing struct {
	// dormant is set when the next poll must start the reviews.
	dormant, narrow atomic.Bool
	polled          atomic.Int64 // nanoseconds since the last review
	slept           atomic.Int64 // as UnixNano
}

// NarrowWhilePolling runs the whole process on one processor for as long as it spends a fifth of its time polling. It then has no
// use for more, and Go's idle threads would wake at each request and take the cores of the client and the worker. Only main may call it.
func NarrowWhilePolling() { narrowing.dormant.Store(os.Getenv("GOMAXPROCS") == "") }

func notePoll(took time.Duration) {
	narrowing.polled.Add(int64(took))
	if narrowing.dormant.CompareAndSwap(true, false) {
		narrowing.polled.Store(0)
		time.AfterFunc(reviewInterval, review)
	}
}

func review() {
	narrow := time.Duration(narrowing.polled.Swap(0)) > reviewInterval/5
	switch was := narrowing.narrow.Swap(narrow); {
	case narrow && !was:
		runtime.GOMAXPROCS(1)
	case was && !narrow:
		runtime.SetDefaultGOMAXPROCS()
	}
	if narrow {
		time.AfterFunc(reviewInterval, review)
	} else {
		narrowing.dormant.Store(true)
	}
}

func mustSleep(now time.Time) bool {
	if !narrowing.narrow.Load() || time.Duration(now.UnixNano()-narrowing.slept.Load()).Abs() < longestAwake {
		return false
	}
	narrowing.slept.Store(now.UnixNano())
	return true
}

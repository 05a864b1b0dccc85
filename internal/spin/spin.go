// Package spin polls briefly in place of sleeping. Waking a sleeping core costs more
// than a whole short call, so a wait of microseconds is cheaper spent awake.
package spin

import (
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// Window is the longest that one poll lasts.
const Window = 150 * time.Microsecond

// Allowed reports whether this process has a core to spare: it can use two, and no CPU quota says less.
var Allowed = sync.OnceValue(func() bool { return canYield && runtime.NumCPU() > 1 && cpuQuota(cgroupFiles()) >= 2 })

// Source is a file or a connection.
type Source interface {
	io.Reader
	syscall.Conn
}

// polling counts the goroutines that poll now. A busy process has no use for that, and must not lose its cores to it.
var polling atomic.Int32

// Poller belongs to one kind of wait, and polls only while such waits have been short. It is safe for concurrent use.
type Poller struct {
	// streak counts the last waits that were within Window, up to trusted.
	streak atomic.Int32
}

const trusted = 2

// Pays reports whether the next wait is likely to be short.
func (p *Poller) Pays() bool { return p.streak.Load() >= trusted }

// Waited notes how long a wait took, whether it was spent polling or asleep.
func (p *Poller) Waited(took time.Duration) {
	switch streak := p.streak.Load(); {
	case took > Window:
		p.streak.Store(0)
	case streak < trusted:
		p.streak.Store(streak + 1)
	}
}

// Until calls ready until that reports true or Window has passed since began. In between,
// any other thread that can run gets the core. It gives up at once if another goroutine polls.
func Until(began time.Time, ready func() bool) bool {
	defer polling.Add(-1)
	if polling.Add(1) > 1 || mustSleep(began) {
		return false
	}
	defer func() { notePoll(time.Since(began)) }()
	for !ready() {
		if time.Since(began) > Window {
			return false
		}
		yield()
	}
	return true
}

package session

import (
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// pauseGap is how often a step of a worker's life looks at the clock. A look that comes later by more means that the host was paused.
const pauseGap = 250 * time.Millisecond

// clock keeps a call's deadline. It is for the caller's goroutine.
type clock struct {
	call   *Call
	due    time.Time
	paused time.Duration
}

// nextLook is how long to wait before asking again, and is not positive once the call has timed out.
// A caller is answered at its deadline. A step such as loading is not blamed for a pause, since its timeout is a crash.
func (k *clock) nextLook(now time.Time) time.Duration {
	c := k.call
	left := c.Deadline.Sub(now) + time.Duration(c.extension.Load())
	if c.Op >= wire.OpTool {
		return left
	}
	if k.due.IsZero() {
		k.due = c.Deadline.Add(-c.Timeout)
	}
	if late := now.Sub(k.due); late > pauseGap {
		k.paused += late
	}
	left = min(left+k.paused, pauseGap)
	k.due = now.Add(left)
	return left
}

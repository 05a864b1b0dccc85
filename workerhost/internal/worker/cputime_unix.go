//go:build unix

package worker

import (
	"time"

	"golang.org/x/sys/unix"
)

// cpuTime is how long this process has run on a processor, or 0 if the system does not say.
func cpuTime() time.Duration {
	var spent unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &spent)
	return time.Duration(spent.Nano())
}

package session

import (
	"bytes"
	"os"
	"runtime"
	"strconv"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

const (
	fastestFill = 8 // bytes a nanosecond
	// The times between two looks at a worker that runs JavaScript, and at one that does not.
	shortest, longest, asleep = 2 * time.Millisecond, 100 * time.Millisecond, 10 * time.Second
	// headStart lets the worker's own watchdog act first, since it can say where the code was.
	headStart = 700 * time.Millisecond
)

// Memory is the process's resident size, and the part of it that no other process shares.
// Where the system has no /proc, the first is 0 and the second is the worker's own word.
func (s *Session) Memory() (resident, own int64) {
	var statm []byte
	if runtime.GOOS == "linux" { // under Wine, that file would be another process's
		statm, _ = os.ReadFile("/proc/" + strconv.Itoa(s.PID()) + "/statm")
	}
	fields := bytes.Fields(statm)
	if len(fields) < 3 {
		return 0, s.own.Load()
	}
	size := func(field []byte) int64 {
		pages, _ := strconv.ParseInt(string(field), 10, 64)
		return pages * int64(os.Getpagesize())
	}
	resident = size(fields[1])
	own = resident - size(fields[2])
	s.own.Store(own)
	return resident, own
}

// LastOwnMemory is the second result of Memory as it last was. It makes no system call.
func (s *Session) LastOwnMemory() int64 { return s.own.Load() }

// monitor kills a worker that is over its memory limit, or that has gone silent.
//
// While JavaScript runs, it looks again before the fastest allocation could use
// up the room that is left. A worker that runs says so several times a second, so
// silence is a process that is frozen, or machine code that starves its watchdog.
func (s *Session) monitor() {
	limit := s.setup.MemoryLimit
	interval := func(room int64) time.Duration { return min(max(time.Duration(room/fastestFill), shortest), longest) }
	timer := time.NewTimer(interval(limit / 2))
	defer timer.Stop()
	var silent time.Duration
	for active, looked := true, time.Now(); ; {
		select {
		case <-s.ended.Done():
			return
		case <-s.woken:
			if !active {
				active, looked = true, time.Now()
				timer.Reset(interval(limit - s.own.Load()))
			}
			continue
		case <-timer.C:
		}
		resident, own := s.Memory()
		held := counted(resident, own)
		if resident > 0 && held > limit {
			s.Kill(s.overMemory())
			return
		}
		// A long gap means that the host was paused, and the worker most likely with it.
		silent += min(time.Since(looked), 2*longest)
		looked = time.Now()
		var patience time.Duration
		if active, patience = s.owesWord(); s.heard.Swap(false) || !active {
			silent = 0
		}
		switch {
		case silent-headStart > patience:
			s.Kill(errStuck)
			return
		case active:
			timer.Reset(interval(limit - held))
		default:
			timer.Reset(asleep)
		}
	}
}

// counted is what is held to the limit. How much of the program's code is resident depends on the
// system's cache and not on the plugin, so that counts as a fixed amount, unless it is more than code could be.
func counted(resident, own int64) int64 {
	const mostCode = 48 << 20
	return wire.ProgramSize + max(own, resident-mostCode)
}

// owesWord reports whether the worker runs or has a call to start, and the longest that its code may run without a break.
func (s *Session) owesWord() (owes bool, patience time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	patience = s.setup.MaxBlock()
	for _, c := range s.calls {
		patience = max(patience, c.Timeout, c.Timeout+time.Duration(c.extension.Load()))
	}
	return s.awake.Load() || len(s.unacked) > 0, patience
}

package workerhost

import (
	"bytes"
	"os"
	"strconv"
	"time"
)

// residentBytes is 0 where the system has no /proc. There a worker checks itself.
func residentBytes(pid int) int64 {
	statm, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/statm")
	fields := bytes.Fields(statm)
	if len(fields) < 2 {
		return 0
	}
	pages, _ := strconv.ParseInt(string(fields[1]), 10, 64)
	return pages * int64(os.Getpagesize())
}

// watchMemory kills the worker at its limit. While JavaScript runs, it looks
// again before the fastest allocation could use up the room that is left.
func (s *session) watchMemory() {
	const (
		fastestFill      = 8 // bytes a nanosecond
		shortest, asleep = 2 * time.Millisecond, 10 * time.Second
	)
	limit := s.limits.memoryBytes()
	interval := func(room int64) time.Duration { return max(time.Duration(room/fastestFill), shortest) }
	timer := time.NewTimer(interval(limit / 2))
	defer timer.Stop()
	for {
		select {
		case <-s.ended.Done():
			return
		case <-s.woken:
		case <-timer.C:
		}
		room := limit - residentBytes(s.process.PID())
		switch {
		case room < 0:
			s.kill(overMemory(s.limits))
			return
		case s.awake.Load():
			timer.Reset(interval(room))
		default:
			timer.Reset(asleep)
		}
	}
}

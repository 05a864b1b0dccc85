//go:build !linux

package worker

// A worker that counts its own memory cannot tell which pages are resident, so these would gain nothing.

func reservable(int) int { return 0 }
func discard([]byte)     {}

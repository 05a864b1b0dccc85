//go:build !linux

package worker

// A worker that counts its own memory cannot tell which pages are resident, so these would gain nothing.

func canReserve(int) bool { return false }
func discard([]byte)      {}

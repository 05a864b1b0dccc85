package worker

import "golang.org/x/sys/unix"

// canReserve reports whether RLIMIT_AS leaves room for this many bytes. Asking Go for too many ends the process.
func canReserve(bytes int) bool {
	const arena = 64 << 20 // Go rounds up to these
	trial, err := unix.Mmap(-1, 0, bytes+arena, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return err == nil && unix.Munmap(trial) == nil
}

// discard gives the pages of garbage back to the system, ahead of the collector. What they held is lost.
func discard(pages []byte) {
	// The call rounds the length up, and refuses an address in the middle of a page.
	_ = unix.Madvise(pages[:len(pages)&^(unix.Getpagesize()-1)], unix.MADV_DONTNEED)
}

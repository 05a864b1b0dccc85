package wasm

import "golang.org/x/sys/unix"

// discard gives the pages of garbage back to the system, ahead of the collector. What they held is lost.
func discard(pages []byte) {
	// The call rounds the length up, and refuses an address in the middle of a page.
	_ = unix.Madvise(pages[:len(pages)&^(unix.Getpagesize()-1)], unix.MADV_DONTNEED)
}

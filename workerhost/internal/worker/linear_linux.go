package worker

import "golang.org/x/sys/unix"

// reservable is how many of the wanted bytes RLIMIT_AS has room for. Asking Go for more ends the process.
func reservable(wanted int) int {
	// Go takes address space in arenas. The margin is for its own records, and for machine code.
	const arena, margin = 64 << 20, 24 << 20
	for bytes := (wanted + arena - 1) &^ (arena - 1); bytes > 0; bytes -= arena {
		if trial, err := unix.Mmap(-1, 0, bytes+margin, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON); err == nil {
			_ = unix.Munmap(trial)
			return min(bytes, wanted)
		}
	}
	return 0
}

// discard gives the pages of garbage back to the system, ahead of the collector. What they held is lost.
func discard(pages []byte) {
	// The call rounds the length up, and refuses an address in the middle of a page.
	_ = unix.Madvise(pages[:len(pages)&^(unix.Getpagesize()-1)], unix.MADV_DONTNEED)
}

//go:build unix

package boltstore

import (
	"os"
	"syscall"
)

// abandon gives up a file that bbolt left open. Closing is not enough, since its mapping keeps the lock.
func abandon(file *os.File) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
	_ = file.Close()
}

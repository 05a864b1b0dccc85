//go:build unix

package worker

import (
	"os"
	"syscall"
)

// pollable hands a pipe to the runtime's poller. A blocking read would hold the
// worker's only processor until the runtime noticed, on every call.
func pollable(pipe *os.File) *os.File {
	fd := pipe.Fd()
	_ = syscall.SetNonblock(int(fd), true) // if it fails, reads are only slower
	return os.NewFile(fd, pipe.Name())
}

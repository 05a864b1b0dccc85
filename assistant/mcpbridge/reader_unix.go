//go:build unix

package mcpbridge

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// readerGone reports, without writing, that out is a pipe or a socket whose other end is closed.
func readerGone(out io.Writer) (gone bool) {
	file, ok := out.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := file.SyscallConn()
	return err == nil && raw.Control(func(fd uintptr) {
		watched := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}
		_, _ = unix.Poll(watched, 0) // a failure sets no event
		gone = watched[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
	}) == nil && gone
}

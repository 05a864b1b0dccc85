package carrier

import (
	"io"
	"os"
	"syscall"
	"unsafe"
)

// Pipe reads or writes a non-blocking pipe without telling the scheduler of
// each system call. Telling it wakes the runtime's monitor thread, which took a
// third of a worker's time on a short call.
type Pipe struct{ raw syscall.RawConn }

// NewPipe takes a file that the runtime polls.
func NewPipe(file *os.File) Pipe {
	raw, _ := file.SyscallConn() // it fails only for nil
	return Pipe{raw}
}

func transfer(call, fd uintptr, data []byte) (int, syscall.Errno) {
	n, _, errno := syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
	if errno != 0 {
		return 0, errno
	}
	return int(n), 0
}

func (p Pipe) Read(into []byte) (n int, err error) {
	var errno syscall.Errno
	err = p.raw.Read(func(fd uintptr) bool {
		n, errno = transfer(syscall.SYS_READ, fd, into)
		return errno != syscall.EAGAIN
	})
	if err == nil && n == 0 {
		err = io.EOF // whatever else went wrong, nothing more will come
	}
	return n, err
}

func (p Pipe) Write(data []byte) (written int, err error) {
	var errno syscall.Errno
	err = p.raw.Write(func(fd uintptr) bool {
		for errno = 0; errno == 0 && written < len(data); {
			var n int
			n, errno = transfer(syscall.SYS_WRITE, fd, data[written:])
			written += n
		}
		return errno != syscall.EAGAIN
	})
	if err == nil && errno != 0 {
		err = errno
	}
	return written, err
}

// TryWrite writes what the pipe takes at once, and never blocks. No Write may be under way.
func (p Pipe) TryWrite(data []byte) (written int) {
	_ = p.raw.Control(func(fd uintptr) { written, _ = transfer(syscall.SYS_WRITE, fd, data) })
	return written
}

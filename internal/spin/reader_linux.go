package spin

import (
	"io"
	"syscall"
	"time"
	"unsafe"
)

// NewReader returns a reader of a non-blocking pipe or socket that polls before it sleeps, while input
// has been coming soon. Only reads for which wanted reports true may poll. It is for one goroutine at a time.
func NewReader(source Source, wanted func() bool) io.Reader {
	raw, err := source.SyscallConn()
	if err != nil {
		return source
	}
	r := &reader{source: source, raw: raw, wanted: wanted}
	r.poll = func(fd uintptr) bool {
		Until(r.began, func() bool {
			n, _, errno := syscall.RawSyscall(syscall.SYS_READ, fd, uintptr(unsafe.Pointer(unsafe.SliceData(r.into))), uintptr(len(r.into)))
			if errno == 0 {
				r.got = int(n)
			}
			return errno != syscall.EAGAIN
		})
		return true
	}
	return r
}

type reader struct {
	source Source
	raw    syscall.RawConn
	wanted func() bool
	input  Poller
	// poll works on the fields below, so that no read allocates.
	poll  func(fd uintptr) bool
	began time.Time
	into  []byte
	got   int
}

func (r *reader) Read(into []byte) (int, error) {
	if !r.wanted() {
		return r.source.Read(into)
	}
	r.began = time.Now()
	defer func() { r.input.Waited(time.Since(r.began)) }()
	if r.input.Pays() && Allowed() {
		r.into, r.got = into, 0
		_ = r.raw.Read(r.poll) // the read below reports an error or the end in the usual way
		if r.into = nil; r.got > 0 {
			return r.got, nil
		}
	}
	return r.source.Read(into)
}

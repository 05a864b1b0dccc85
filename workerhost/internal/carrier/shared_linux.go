package carrier

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// sharedFD follows a worker's standard error.
	sharedFD = 3
	// A worker that could shrink the memory could make the host fault on it.
	seals = unix.F_SEAL_SHRINK | unix.F_SEAL_GROW | unix.F_SEAL_SEAL
)

// Shared is the host's hold on the mailboxes of one worker.
type Shared struct {
	Inbox  Inbox
	Outbox Outbox
	memory []byte
}

// Share makes mailboxes, and the files to pass to the worker and then close. If the system refuses, there are neither.
func Share() (Shared, []*os.File) {
	fd, err := unix.MemfdCreate("mailboxes", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return Shared{}, nil
	}
	file := os.NewFile(uintptr(fd), "mailboxes")
	var s Shared
	if err = syscall.Ftruncate(fd, 2*mailboxSize); err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, seals)
	}
	if err == nil {
		s.memory, err = mapShared(fd)
	}
	if err != nil {
		_ = file.Close()
		return Shared{}, nil
	}
	s.Inbox, s.Outbox = ends(s.memory, true)
	return s, []*os.File{file}
}

// Release frees the memory. Neither end may be in use, and both are zero afterwards.
func (s *Shared) Release() {
	if s.memory != nil {
		_ = syscall.Munmap(s.memory)
	}
	*s = Shared{}
}

// Inherited returns a worker's ends, which are zero if the host has passed none.
func Inherited() (Inbox, Outbox) {
	if sealed, err := unix.FcntlInt(sharedFD, unix.F_GET_SEALS, 0); err != nil || sealed&seals != seals {
		return Inbox{}, Outbox{}
	}
	defer syscall.Close(sharedFD)
	memory, err := mapShared(sharedFD)
	if err != nil {
		return Inbox{}, Outbox{}
	}
	return ends(memory, false)
}

func mapShared(fd int) ([]byte, error) {
	return syscall.Mmap(fd, 0, 2*mailboxSize, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
}

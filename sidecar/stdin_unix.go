//go:build unix

package main

import (
	"io/fs"
	"os"
	"syscall"
)

// pollableStdin lets the scheduler wait for a pipe or socket. The thread that
// reads a request then goes on to serve it; a blocking read has to wake
// another, which slows every call. restore undoes the change.
func pollableStdin() (in *os.File, restore func()) {
	stat, err := os.Stdin.Stat()
	// Where output goes to the same socket, its writes would stop blocking too.
	shared := func(out *os.File) bool { other, err := out.Stat(); return err == nil && os.SameFile(stat, other) }
	if err != nil || stat.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 || shared(os.Stdout) || shared(os.Stderr) || syscall.SetNonblock(syscall.Stdin, true) != nil {
		return os.Stdin, func() {}
	}
	return os.NewFile(uintptr(syscall.Stdin), os.Stdin.Name()), func() { _ = syscall.SetNonblock(syscall.Stdin, false) }
}

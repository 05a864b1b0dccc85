// Package killtest kills a real process just before each of its changes to the
// file system in turn. It watches system calls, so the code under test needs no hooks.
package killtest

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	childVariable = "KILLTEST_CHILD"
	// startMark is a descriptor that nothing has open. Closing it tells the parent to start counting.
	startMark = 987654
)

// Only the first thread is traced, so the child's main goroutine must stay on it.
func init() {
	if os.Getenv(childVariable) != "" {
		runtime.LockOSThread()
	}
}

// Main belongs in TestMain. In a process that Run or Command made, it calls
// child with their arguments and exits. Only the calling goroutine's steps are counted.
func Main(child func(args []string) error) {
	if os.Getenv(childVariable) == "" {
		return
	}
	_ = unix.Close(startMark)
	if err := child(os.Args[1:]); err != nil {
		os.Stderr.WriteString(err.Error() + "\n")
		os.Exit(1)
	}
	os.Exit(0)
}

// Command returns a child that nothing traces or kills.
func Command(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	must(t, err)
	child := exec.Command(self, args...)
	child.Env, child.Stderr = append(os.Environ(), childVariable+"=1"), os.Stderr
	return child
}

// Run starts a child, and kills it as it is about to take
// the given step, counted from 0. It returns false if the child finished first.
func Run(t *testing.T, step int, args ...string) (killed bool) {
	t.Helper()
	runtime.LockOSThread() // A tracer is a thread.
	defer runtime.UnlockOSThread()
	child := Command(t, args...)
	child.SysProcAttr = &syscall.SysProcAttr{Ptrace: true}
	err := child.Start()
	if err != nil && os.Getenv("CI") != "true" {
		t.Skipf("this test needs ptrace: %v", err)
	}
	must(t, err)
	defer func() { _ = child.Process.Release() }()
	pid := child.Process.Pid
	wait(t, pid)
	must(t, unix.PtraceSetOptions(pid, unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_EXITKILL))

	counting, signal := false, 0
	for {
		must(t, unix.PtraceSyscall(pid, signal))
		status := wait(t, pid)
		if !status.Stopped() {
			if status.ExitStatus() != 0 {
				t.Fatalf("the child %q failed: status %#x", args, status)
			}
			return false
		}
		if signal = int(status.StopSignal()); signal != int(unix.SIGTRAP)|0x80 {
			continue
		}
		signal = 0
		call := readCall(t, pid)
		switch {
		case call.op != unix.PTRACE_SYSCALL_INFO_ENTRY:
		case call.number == unix.SYS_CLOSE && call.args[0] == startMark:
			counting = true
		case counting && call.changesFiles():
			if step--; step < 0 {
				must(t, unix.Kill(pid, unix.SIGKILL))
				wait(t, pid)
				return true
			}
		}
	}
}

// systemCall is the kernel's struct ptrace_syscall_info.
type systemCall struct {
	op     uint8
	_      [23]byte
	number uint64
	args   [6]uint64
}

func readCall(t *testing.T, pid int) (call systemCall) {
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(pid), unsafe.Sizeof(call), uintptr(unsafe.Pointer(&call)), 0, 0)
	if errno != 0 {
		t.Fatalf("reading a system call: %v", errno)
	}
	return call
}

func (c systemCall) changesFiles() bool {
	switch c.number {
	case unix.SYS_OPENAT:
		return c.args[2]&unix.O_CREAT != 0
	case unix.SYS_WRITE, unix.SYS_MKDIRAT, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_UNLINKAT:
		return true
	}
	return false
}

func wait(t *testing.T, pid int) (status unix.WaitStatus) {
	for {
		if _, err := unix.Wait4(pid, &status, unix.WALL, nil); err != unix.EINTR {
			must(t, err)
			return status
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

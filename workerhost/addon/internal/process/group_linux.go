package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/pluginhost/pluginhost/workerhost/internal/tether"
)

// Runtimes reserve far more than they touch (thread stacks, heaps), so the
// kernel's limit is only a backstop between two measurements of memory.
const reserveFactor = 4

// confine caps the group's data segments, and has the kernel kill the group
// when this process ends, even by SIGKILL.
func (g *group) confine(maxMemory int64) error {
	reserve := uint64(maxMemory) * reserveFactor
	// This fails if the program has exited already, or has a lower limit.
	_ = unix.Prlimit(g.leader, unix.RLIMIT_DATA, &unix.Rlimit{Cur: reserve, Max: reserve}, nil)

	release, err := tether.Tie(g.leader)
	if err == nil {
		g.release = release
	}
	return err
}

// members lists the session, which includes children that began a process
// group of their own, as timeout(1) does.
func (g *group) members() (pids []int) {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer proc.Close()
	names, _ := proc.Readdirnames(-1)
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			if session, _ := unix.Getsid(pid); session == g.leader {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

// memory sums what the session's processes hold, leaving out mapped files.
func (g *group) memory() (total int64) {
	for _, pid := range g.members() {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		for _, field := range []string{"\nRssAnon:", "\nRssShmem:"} {
			var kilobytes int64
			_, value, _ := bytes.Cut(status, []byte(field))
			_, _ = fmt.Fscan(bytes.NewReader(value), &kilobytes)
			total += kilobytes << 10
		}
	}
	return total
}

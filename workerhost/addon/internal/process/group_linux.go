package process

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/pluginhost/pluginhost/workerhost/internal/tether"
)

// Runtimes reserve far more than they touch (thread stacks, heaps), so the
// kernel's limit is only a backstop between two measurements of memory.
const reserveFactor = 4

// confine caps the group's data segments, and has the kernel kill the group
// when this process ends, even by SIGKILL.
func (g *group) confine(maxMemory int64) error {
	// Only the soft limit is lowered, so that spare can raise it again. This fails if the program has exited already.
	limit := ourDataLimit()
	limit.Cur = min(limit.Cur, uint64(maxMemory)*reserveFactor)
	_ = unix.Prlimit(g.leader, unix.RLIMIT_DATA, limit, nil)

	release, untie, err := tether.TieLoosely(g.leader)
	if err == nil {
		g.release, g.untie = release, untie
	}
	return err
}

func ourDataLimit() *unix.Rlimit {
	var limit unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_DATA, &limit) // it fails only for an unknown resource
	return &limit
}

// spare undoes confine.
func (g *group) spare() {
	g.untie()
	for _, pid := range g.members() {
		_ = unix.Prlimit(pid, unix.RLIMIT_DATA, ourDataLimit(), nil)
	}
}

// mayStillUse reports whether a process may yet open what the program left in temp: one of
// its children, in any session, or a viewer that the desktop has started for it.
func (g *group) mayStillUse(temp string, env []string) bool {
	reachesDesktop := func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "DISPLAY" || name == "WAYLAND_DISPLAY" || name == "DBUS_SESSION_BUS_ADDRESS"
	}
	inherited := func(pid int) bool {
		environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
		return bytes.Contains(environment, []byte("TMPDIR="+temp+"\x00"))
	}
	return slices.ContainsFunc(env, reachesDesktop) || len(g.members()) > 0 || slices.ContainsFunc(allProcesses(), inherited)
}

// members lists the session, which includes children that began a process
// group of their own, as timeout(1) does.
func (g *group) members() []int {
	return slices.DeleteFunc(allProcesses(), func(pid int) bool {
		session, _ := unix.Getsid(pid)
		return session != g.leader
	})
}

func allProcesses() (pids []int) {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer proc.Close()
	names, _ := proc.Readdirnames(-1)
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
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

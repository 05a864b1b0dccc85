//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// group is a session: its leader's pid is also the id of its first process group.
type group struct {
	leader int
	// release ends the tie to our own life, and may kill the group. untie ends it, and does not.
	release, untie func()
}

func start(cmd *exec.Cmd, maxMemory int64) (*group, error) {
	// A session of its own also keeps the program off our terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	g := &group{leader: cmd.Process.Pid, release: func() {}, untie: func() {}}
	if err := g.confine(maxMemory); err != nil {
		g.kill()
		_ = cmd.Wait()
		return nil, err
	}
	return g, nil
}

func (g *group) kill() {
	_ = syscall.Kill(-g.leader, syscall.SIGKILL)
	for _, pid := range g.members() {
		// Its group too, if it leads one, for a child that it starts just now.
		_ = syscall.Kill(-pid, syscall.SIGKILL)
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	g.release()
}

func exitCode(state *os.ProcessState) (code int, signalled bool) {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), true
	}
	return state.ExitCode(), false
}

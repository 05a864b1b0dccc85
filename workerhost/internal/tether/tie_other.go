//go:build unix && !linux

package tether

import (
	"os/exec"
	"strconv"
	"syscall"
)

// Tie has a process killed when this one ends, or at release. The kernel offers nothing for that,
// so a shell does it, when its input closes. In a group of its own, it outlives a Ctrl-C.
func Tie(leader int) (release func(), err error) {
	guard := &exec.Cmd{
		Path: "/bin/sh", Args: []string{"sh", "-c", `trap "" TERM; read -r line; kill -KILL "$0"`, strconv.Itoa(leader)},
		Env: []string{}, SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	input, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return nil, err
	}
	return func() {
		_ = input.Close()
		_ = guard.Wait()
	}, nil
}

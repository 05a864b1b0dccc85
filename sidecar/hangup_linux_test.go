package main

import (
	"bufio"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
)

func TestAClosedTerminalStopsLikeSIGTERM(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("the tests run under nohup")
	}
	command := exec.CommandContext(t.Context(), "sidecar", "serve", "--listen=127.0.0.1:0", "--data-dir", t.TempDir(), "--state-dir", t.TempDir())
	stdout := mustGet(command.StdoutPipe())(t)
	mustDo(t, command.Start())
	mustGet(bufio.NewReader(stdout).ReadBytes('\n'))(t)
	mustDo(t, command.Process.Signal(syscall.SIGHUP))
	mustDo(t, command.Wait())
}

// Package child starts and ends worker processes.
package child

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"

	"github.com/pluginhost/pluginhost/internal/spin"
	"github.com/pluginhost/pluginhost/workerhost/internal/carrier"
	"github.com/pluginhost/pluginhost/workerhost/internal/tether"
)

// Argument marks a process as a worker. The plugin's id follows it, for process listings.
const Argument = "--plugin-worker"

// runtimeSettings are a worker's whole environment. One processor keeps a
// plugin to one core, and the heap may grow because it is trimmed when idle.
var runtimeSettings = []string{"GOMAXPROCS=1", "GOGC=400", "GODEBUG=disablethp=1,containermaxprocs=0,decoratemappings=0,memprofilerate=0"}

// Process is one worker with its pipes.
type Process struct {
	Input, Output carrier.Pipe
	// Shared must be released once the process is gone.
	carrier.Shared

	command *exec.Cmd
	// ours are the files behind the two pipes.
	ours   []*os.File
	stderr headWriter
	// Tether may be tied to the process until Reap.
	Tether tether.Tether
}

// OwnCommand starts the running program again.
func OwnCommand() ([]string, error) {
	if runtime.GOOS == "linux" {
		return []string{"/proc/self/exe"}, nil // still this build after an upgrade has replaced the file
	}
	path, err := os.Executable()
	return []string{path}, err
}

// Start does not wait for the worker to be ready. Reap must follow.
func Start(command []string, pluginID string) (p *Process, err error) {
	p = &Process{command: &exec.Cmd{
		Path: command[0], Args: slices.Concat([]string{os.Args[0]}, command[1:], []string{Argument, pluginID}),
		Env: runtimeSettings, SysProcAttr: ownProcessGroup(),
	}}
	p.command.Stderr = &p.stderr
	theirInput, input, inputErr := os.Pipe()
	output, theirOutput, outputErr := os.Pipe()
	if spin.Allowed() { // without polling, a reader is seldom awake
		p.Shared, p.command.ExtraFiles = carrier.Share()
	}
	defer closeAll(append(p.command.ExtraFiles, theirInput, theirOutput)...)
	p.command.Stdin, p.command.Stdout, p.ours = theirInput, theirOutput, []*os.File{input, output}
	if err = cmp.Or(inputErr, outputErr); err == nil {
		err = p.command.Start()
	}
	if err != nil {
		closeAll(p.ours...)
		p.Release()
		return nil, fmt.Errorf("cannot start a worker process: %w", err)
	}
	p.Input, p.Output = carrier.NewPipe(input), carrier.NewPipe(output)
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// PID is the process's id.
func (p *Process) PID() int { return p.command.Process.Pid }

// Kill is safe at any time, and more than once.
func (p *Process) Kill() { _ = p.command.Process.Kill() }

// Reap kills the process and blocks until it is gone. It returns the start of its standard error, and how it ended.
func (p *Process) Reap() (stderr []byte, state *os.ProcessState) {
	p.Kill()
	p.Tether.Release()
	_ = p.command.Wait() // the state says more
	closeAll(p.ours...)
	return p.stderr.head, p.command.ProcessState
}

// headWriter keeps the start of a Go trace, which names the cause.
type headWriter struct{ head []byte }

func (w *headWriter) Write(data []byte) (int, error) {
	const keep = 512
	w.head = append(w.head, data[:min(len(data), keep-len(w.head))]...)
	return len(data), nil
}

package workerhost

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// process is one child with its pipes.
type process struct {
	command       *exec.Cmd
	input, output wire.Pipe
	// ours are the files behind those two.
	ours   []*os.File
	stderr headWriter
}

// runtimeSettings are a worker's whole environment. One processor keeps a
// plugin to one core, and the heap may grow because it is trimmed when idle.
var runtimeSettings = []string{"GOMAXPROCS=1", "GOGC=400", "GODEBUG=disablethp=1,containermaxprocs=0,decoratemappings=0,memprofilerate=0"}

func startProcess(command []string, pluginID string) (p *process, err error) {
	p = &process{command: &exec.Cmd{
		Path: command[0], Args: slices.Concat([]string{os.Args[0]}, command[1:], []string{workerArgument, pluginID}),
		Env: runtimeSettings, SysProcAttr: ownProcessGroup(),
	}}
	p.command.Stderr = &p.stderr
	theirInput, input, inputErr := os.Pipe()
	output, theirOutput, outputErr := os.Pipe()
	defer closeAll(theirInput, theirOutput)
	p.command.Stdin, p.command.Stdout, p.ours = theirInput, theirOutput, []*os.File{input, output}
	if err = cmp.Or(inputErr, outputErr); err == nil {
		err = p.command.Start()
	}
	if err != nil {
		closeAll(p.ours...)
		return nil, fmt.Errorf("cannot start a worker process: %w", err)
	}
	p.input, p.output = wire.NewPipe(input), wire.NewPipe(output)
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// kill is safe at any time, and more than once.
func (p *process) kill() { _ = p.command.Process.Kill() }

// reap blocks until the process is gone, and says in a sentence what ended it.
func (p *process) reap(limits Limits) error {
	p.kill()
	_ = p.command.Wait() // ProcessState says more
	closeAll(p.ours...)
	said := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return bytes.Contains(p.stderr.head, []byte(phrase)) })
	}
	switch {
	case said("stack overflow", "stack exceeds"):
		return fmt.Errorf("%w: stack overflow, from recursion or nesting that is too deep", ErrCrashed)
	case said("out of memory", "cannot allocate memory", "len out of range", "cap out of range", "too large"):
		return overMemory(limits)
	case said("panic", "fatal error"):
		return fmt.Errorf("%w: the JavaScript engine failed on its code", ErrCrashed)
	default:
		return fmt.Errorf("%w: its worker process ended (%s)", ErrCrashed, p.command.ProcessState)
	}
}

func overMemory(limits Limits) error {
	return fmt.Errorf("%w: %w of %d MB", ErrCrashed, ErrMemory, limits.MemoryMB)
}

// headWriter keeps the start of a Go trace, which names the cause.
type headWriter struct{ head []byte }

func (w *headWriter) Write(data []byte) (int, error) {
	const keep = 512
	w.head = append(w.head, data[:min(len(data), keep-len(w.head))]...)
	return len(data), nil
}

// Package process runs one program to its end under limits. By default it leaves nothing of it behind.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"
)

// The limits that a process can pass.
var (
	ErrDeadline = errors.New("past its deadline")
	ErrStdout   = errors.New("too much standard output")
	ErrStderr   = errors.New("too much standard error")
	ErrMemory   = errors.New("too much memory")
)

const (
	outputInterval = 10 * time.Millisecond
	memoryInterval = 50 * time.Millisecond
)

// Spec is a program, its input and its limits. Sizes are in bytes.
type Spec struct {
	Argv, Env                       []string
	Stdin                           []byte
	Deadline                        time.Duration
	MaxStdout, MaxStderr, MaxMemory int64
	// Dir is the working directory. The default is ours.
	Dir string
	// SparesChildren, if set, is asked when the program has exited by itself, within its limits.
	// True lets its children go on, with the files that it left in its temporary directory.
	SparesChildren func(Output) bool
}

// Output is what a process left.
type Output struct {
	Stdout, Stderr []byte
	// ExitCode is 128 plus the signal's number for a process that a signal ended.
	ExitCode int
}

// Run blocks until the program exits, passes a limit or ctx ends, and then
// kills its whole group, unless that is spared. The program gets a private temporary directory.
// Stderr is set with an error too.
//
// The three streams are files, not pipes: an unread request or a child that
// keeps one open blocks nobody, and Node loses nothing when it exits early.
func Run(ctx context.Context, spec Spec) (Output, error) {
	if err := ctx.Err(); err != nil {
		return Output{}, err
	}
	temp, err := makeTemp()
	if err != nil {
		return Output{}, fmt.Errorf("no temporary directory: %w", err)
	}
	keepsTemp := false
	defer func() {
		if !keepsTemp {
			removeAll(temp)
		}
	}()
	var streams [3]*os.File
	for i := range streams {
		if streams[i], err = os.CreateTemp(temp, ""); err != nil {
			return Output{}, err
		}
		defer streams[i].Close()
		_ = os.Remove(streams[i].Name()) // Windows refuses, and leaves it to removeAll
	}
	stdin, stdout, stderr := streams[0], streams[1], streams[2]
	if _, err := stdin.Write(spec.Stdin); err != nil {
		return Output{}, err
	}
	if _, err := stdin.Seek(0, io.SeekStart); err != nil {
		return Output{}, err
	}

	cmd := exec.Command(spec.Argv[0], spec.Argv[1:]...)
	cmd.Env = slices.Concat(spec.Env, []string{"TMPDIR=" + temp, "TEMP=" + temp, "TMP=" + temp})
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = spec.Dir, stdin, stdout, stderr
	checkOutput := func() error {
		switch {
		case size(stdout) > spec.MaxStdout:
			return ErrStdout
		case size(stderr) > spec.MaxStderr:
			return ErrStderr
		}
		return nil
	}
	group, err := start(cmd, spec.MaxMemory)
	if err != nil {
		return Output{}, err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the status is in cmd.ProcessState
		close(exited)
	}()
	if err := supervise(ctx, group, exited, spec, checkOutput); err != nil {
		group.kill()
		<-exited
		return Output{Stderr: head(stderr, spec.MaxStderr)}, err
	}
	code, signalled := exitCode(cmd.ProcessState)
	out := Output{Stdout: head(stdout, spec.MaxStdout), Stderr: head(stderr, spec.MaxStderr), ExitCode: code}
	if signalled || spec.SparesChildren == nil || !spec.SparesChildren(out) {
		group.kill()
		return out, nil
	}
	group.spare()
	keepsTemp = holdsOtherFiles(temp, streams[:]) && group.mayStillUse(temp, spec.Env)
	return out, nil
}

// supervise blocks until the program has exited, or returns why it must be killed.
func supervise(ctx context.Context, group *group, exited <-chan struct{}, spec Spec, checkOutput func() error) (err error) {
	deadline, output, memory := time.After(spec.Deadline), time.Tick(outputInterval), time.Tick(memoryInterval)
	for err == nil {
		select {
		case <-exited:
			return checkOutput()
		case <-ctx.Done():
			err = ctx.Err()
		case <-deadline:
			err = ErrDeadline
		case <-output:
			err = checkOutput()
		case <-memory:
			if group.memory() > spec.MaxMemory {
				err = ErrMemory
			}
		}
	}
	return err
}

func size(file *os.File) int64 {
	info, err := file.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

func head(file *os.File, limit int64) []byte {
	content := make([]byte, min(size(file), limit))
	n, _ := file.ReadAt(content, 0)
	return content[:n]
}

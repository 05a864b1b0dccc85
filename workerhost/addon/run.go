package addon

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/addon/internal/digest"
	"github.com/pluginhost/pluginhost/workerhost/addon/internal/process"
)

const (
	maxStdout = 1_000_000
	maxStderr = 65_536
)

// usage lasts across an add-on's changes, so enabling it again resets no limit.
type usage struct {
	files *digest.Folder
	// The registry's mutex guards these.
	running int
	starts  []time.Time
}

func (r *Registry) usageOf(dir string) *usage {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.usage[dir] == nil {
		r.usage[dir] = &usage{files: digest.New(dir, r.config.DataDir, r.config.StateDir)}
	}
	return r.usage[dir]
}

// admit counts a start, or refuses it. Nothing waits in a queue.
func (r *Registry) admit(a *Addon) (done func(), err error) {
	used := r.usageOf(a.Dir)
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	for len(used.starts) > 0 && now.Sub(used.starts[0]) >= time.Minute {
		used.starts = used.starts[1:]
	}
	switch {
	case r.life.Err() != nil:
		return nil, r.life.Err()
	case used.running >= r.config.MaxRunning:
		return nil, a.failure(Busy, "", "is running as many calls as --addon-max-running allows: %d", used.running)
	case len(used.starts) >= r.config.StartsPerMinute:
		return nil, a.failure(Rate, "", "has started %d times in the last minute, which is all that --addon-rate-limit allows", len(used.starts))
	}
	used.running++
	used.starts = append(used.starts, now)
	r.calls.Add(1)
	return func() {
		r.mu.Lock()
		used.running--
		r.mu.Unlock()
		r.calls.Done()
	}, nil
}

// run starts the add-on for one request. declared names the variables it gets beyond the short list.
func (r *Registry) run(ctx context.Context, a *Addon, req request, declared []string) (Answer, error) {
	done, err := r.admit(a)
	if err != nil {
		return Answer{}, err
	}
	defer done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.life, cancel)()

	req.Contract, req.Host.Version, req.Host.Runtime = contract, r.config.Version, a.Runtime()
	spec := process.Spec{
		Argv:      r.argvOf(a),
		Dir:       a.launch.workDir,
		Env:       slices.Concat(environment(a.launch.argv[0], declared), a.launch.variables),
		Stdin:     append(encode(req), '\n'),
		Deadline:  time.Duration(req.DeadlineSeconds * float64(time.Second)),
		MaxStdout: maxStdout, MaxStderr: maxStderr, MaxMemory: r.config.MaxMemory,
	}
	if req.Kind == commandKind { // a person ran it, and may want to see the viewer that it opened
		spec.SparesChildren = func(out process.Output) bool {
			_, err := parseAnswer(out)
			return err == nil
		}
	}
	out, err := process.Run(ctx, spec)
	stderr := string(out.Stderr)
	switch {
	case err != nil && ctx.Err() != nil:
		return Answer{}, ctx.Err()
	case errors.Is(err, process.ErrDeadline):
		return Answer{}, a.failure(Timeout, stderr, "did not finish within its deadline of %g s, and was stopped", req.DeadlineSeconds)
	case errors.Is(err, process.ErrStdout):
		return Answer{}, a.failure(Failed, stderr, "wrote more than %d bytes to standard output", maxStdout)
	case errors.Is(err, process.ErrStderr):
		return Answer{}, a.failure(Failed, stderr, "wrote more than %d bytes to standard error", maxStderr)
	case errors.Is(err, process.ErrMemory):
		return Answer{}, a.failure(Failed, stderr, "passed the memory cap of %d MiB, and was stopped", r.config.MaxMemory>>20)
	case err != nil:
		return Answer{}, a.failure(Failed, stderr, "could not be started: %v", err)
	}
	answer, err := parseAnswer(out)
	if err != nil {
		return Answer{}, a.failure(Failed, stderr, "%v, and exited with status %d", err, out.ExitCode)
	}
	return answer, nil
}

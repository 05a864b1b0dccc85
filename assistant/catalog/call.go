package catalog

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// The errors of Call. Whatever else goes wrong is a result.
var (
	ErrUnknownTool = errors.New("unknown tool")
	ErrNotAllowed  = policy.ErrNeedsApproval
	ErrNotChosen   = policy.ErrNotChosen
	// ErrAsked comes from an Approve that does not wait, because the answer will
	// come with a second call. Only that one is recorded.
	ErrAsked = errors.New("the call waits for a person's answer")
)

var errChanged = errors.New("the tool's code changed while the question was open, so the call did not run: ask again")

// Call looks a tool up by name or alias, checks who may call it and whether its limits
// allow that, validates the arguments, asks for approval, runs it and records the outcome.
// Empty arguments mean {}. It blocks until the call ends: for an approved write, even after ctx has.
func (c *Catalog) Call(ctx context.Context, caller Caller, name string, arguments []byte) (Result, error) {
	tool := c.Lookup(name)
	if tool == nil {
		return Result{}, fmt.Errorf("%w %q", ErrUnknownTool, plaintext.Cut(name, 100))
	}
	record := Record{Tool: tool.Identity(), Interface: caller.Interface, Who: caller.Who, Outcome: Denied, Began: time.Now()}
	defer func() {
		record.Duration += time.Since(record.Began)
		if record.Outcome != asking {
			c.record(record)
		}
	}()
	if err := caller.barred(tool); err != nil {
		return Result{}, fmt.Errorf("%s: %w", tool.Name, err)
	}
	result := c.run(ctx, caller, tool, arguments, &record)
	record.Outcome, record.Ran = result.Outcome, result.Ran
	if result.Outcome == asking {
		return Result{}, ErrAsked
	}
	return result, nil
}

func (c *Catalog) run(ctx context.Context, caller Caller, tool *Tool, arguments []byte, record *Record) Result {
	admitted, err := tool.admit()
	if err != nil {
		return runFailure(err)
	}
	defer admitted.release()
	arguments, err = tool.prepare(ctx, arguments, caller.Repairs)
	if _, invalid := errors.AsType[*schema.InvalidError](err); invalid {
		return Failure(Invalid, err)
	} else if err != nil {
		return runFailure(fmt.Errorf("the call ended while its arguments were being checked, so it did not run: %w", err))
	}
	if caller.needsApproval(tool) {
		admitted.release() // questions that nobody answers must not fill the plugin's queue
		asked := time.Now()
		err := caller.Approve(ctx, tool, arguments)
		if errors.Is(err, ErrAsked) {
			return Result{Outcome: asking}
		}
		if err == nil && c.OnApproval != nil {
			c.OnApproval(*record)
		}
		record.Duration -= time.Since(asked)
		if err != nil {
			return Failure(Rejected, err)
		}
		record.Approved = true
		current := c.Lookup(tool.Name)
		if current == nil || current.Digest != tool.Digest {
			return Failure(Refused, errChanged)
		}
		if current != tool {
			if admitted, err = current.admit(); err != nil {
				return writeFailure(err)
			}
		}
		// Stopping halfway would leave nobody knowing what was done.
		ctx = context.WithoutCancel(ctx)
	}
	if caller.OnProgress != nil {
		ctx = workerhost.WithProgress(ctx, caller.OnProgress)
	}
	result, err := admitted.run(ctx, arguments)
	switch {
	case err == nil:
		return tool.checkResult(ctx, result)
	case tool.Kind == pluginsdk.Read:
		return runFailure(err)
	}
	return writeFailure(err)
}

// prepare checks arguments, and returns them as the tool will get them.
func (t *Tool) prepare(ctx context.Context, arguments []byte, repairs bool) ([]byte, error) {
	// The work on less than this is bounded to a moment, which is not worth a timer.
	const large = 16 << 10
	if len(arguments) > large {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, t.checkTime())
		defer cancel()
	}
	if repairs {
		return t.Schema.Repair(ctx, arguments)
	}
	return t.Schema.PrepareContext(ctx, arguments)
}

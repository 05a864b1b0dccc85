package catalog

import (
	"context"
	"errors"
	"fmt"

	"github.com/pluginhost/pluginhost/workerhost"
)

// Outcome classifies a call for metrics and the audit log.
type Outcome string

// The outcomes.
const (
	OK       Outcome = "ok"
	Failed   Outcome = "failed"   // the tool threw, answered ok:false, or gave a result that cannot be passed on
	Invalid  Outcome = "invalid"  // the arguments did not pass the schema
	Denied   Outcome = "denied"   // this caller may not reach the tool
	Rejected Outcome = "rejected" // a person did not approve
	Refused  Outcome = "refused"  // a limit kept it from running
	Timeout  Outcome = "timeout"
	Crashed  Outcome = "crashed"
	Canceled Outcome = "canceled"

	// asking is no outcome yet: the caller comes back with the person's answer.
	asking Outcome = "asking"
)

// Ran says whether a write that gave no answer of its own has taken effect. It is empty for any other call.
type Ran string

// The answers.
const (
	RanNo    Ran = "no"
	RanMaybe Ran = "maybe"
	RanYes   Ran = "yes"
)

// MayHaveRun warns a caller, or a model, not to repeat a write blindly.
const MayHaveRun = "the write had begun, so it may have taken effect, or may still do so: check that before you repeat it"

func outcomeOf(err error) Outcome {
	is := func(kind error) bool { return errors.Is(err, kind) }
	switch {
	case is(context.Canceled):
		return Canceled
	case is(workerhost.ErrCrashed):
		return Crashed
	case is(workerhost.ErrTimeout), is(context.DeadlineExceeded):
		return Timeout
	case is(workerhost.ErrBegan):
		return Failed
	case is(workerhost.ErrRateLimited), is(workerhost.ErrQueueFull), is(workerhost.ErrNoRoom), is(workerhost.ErrTooLarge), is(workerhost.ErrNotRunning):
		return Refused
	}
	return Failed
}

func runFailure(err error) Result { return Failure(outcomeOf(err), err) }

// writeFailure is runFailure for a write tool. It says whether the write ran.
func writeFailure(err error) Result {
	outcome := outcomeOf(err)
	switch {
	case errors.As(err, new(*workerhost.ThrownError)):
		return Failure(outcome, err) // the tool's own word
	case !errors.Is(err, workerhost.ErrBegan):
		return failure(outcome, RanNo, err)
	case errors.Is(err, workerhost.ErrTooLarge), errors.Is(err, workerhost.ErrBadValue):
		return failure(outcome, RanYes, fmt.Errorf("the write ran to its end, but %w", err))
	}
	return failure(outcome, RanMaybe, fmt.Errorf("%w; %s", err, MayHaveRun))
}

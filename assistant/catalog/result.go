package catalog

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/content"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Outcome classifies a call for metrics and the audit log.
type Outcome string

// The outcomes.
const (
	OK       Outcome = "ok"
	Failed   Outcome = "failed"   // the tool threw, or answered ok:false
	Invalid  Outcome = "invalid"  // the arguments did not pass the schema
	Denied   Outcome = "denied"   // this caller may not reach the tool
	Rejected Outcome = "rejected" // a person did not approve
	Refused  Outcome = "refused"  // a rate, pending-call or size limit
	Timeout  Outcome = "timeout"
	Crashed  Outcome = "crashed"
	Canceled Outcome = "canceled"

	// asking is no outcome yet: the caller comes back with the person's answer.
	asking Outcome = "asking"
)

// Result is a call's answer.
type Result struct {
	// JSON is one valid, compact JSON value.
	JSON    []byte
	Outcome Outcome
	// Content is JSON taken apart, if it holds text, images or files. Call sets it.
	Content *content.Parts
}

// Identity names a tool. Unlike a *Tool, it keeps no code in memory.
type Identity struct {
	Name   string
	Kind   pluginsdk.ToolKind
	Origin Origin
	Owner  string
	Digest string
}

// Identity is what records say of the tool.
func (t *Tool) Identity() Identity {
	return Identity{Name: t.Name, Kind: t.Kind, Origin: t.Origin, Owner: t.Owner, Digest: t.Digest}
}

// Record is what is known of a finished call. It holds no argument and no result.
type Record struct {
	Tool           Identity
	Interface, Who string
	Outcome        Outcome
	// Approved is set when a person approved the call.
	Approved bool
	Began    time.Time
	// Duration leaves out the wait for a person.
	Duration time.Duration
}

const maxErrorLength = 500

// Failure is the result {ok:false, error} with the error's text.
func Failure(outcome Outcome, err error) Result {
	type failure struct {
		OK              bool     `json:"ok"`
		Tag             string   `json:"_tag,omitzero"`
		Error           string   `json:"error"`
		Problems        []string `json:"problems,omitzero"`
		OmittedProblems *int     `json:"omittedProblems,omitzero"`
	}
	body := failure{Error: plaintext.Cut(err.Error(), maxErrorLength)}
	if invalid, ok := errors.AsType[*schema.InvalidError](err); ok {
		body.Tag, body.Problems, body.OmittedProblems = "InvalidToolArguments", invalid.Problems, &invalid.Omitted
	}
	encoded, _ := json.Marshal(body, jsontext.AllowInvalidUTF8(true)) // strings and numbers always encode
	return Result{JSON: encoded, Outcome: outcome}
}

// ResultOf classifies a tool's own answer, which is a failure if it has "ok":false.
func ResultOf(value []byte) Result {
	var answer struct {
		OK jsontext.Value `json:"ok"`
	}
	// Most answers can be told without parsing them.
	if bytes.Contains(value, []byte(`"ok":false`)) && json.Unmarshal(value, &answer, jsontext.AllowInvalidUTF8(true)) == nil && answer.OK.Kind() == 'f' {
		return Result{JSON: value, Outcome: Failed}
	}
	return Result{JSON: value, Outcome: OK}
}

func runFailure(err error) Result {
	outcome := Failed
	switch {
	case errors.Is(err, context.Canceled):
		outcome = Canceled
	case errors.Is(err, workerhost.ErrCrashed):
		outcome = Crashed
	case errors.Is(err, workerhost.ErrTimeout), errors.Is(err, context.DeadlineExceeded):
		outcome = Timeout
	case errors.Is(err, workerhost.ErrRateLimited), errors.Is(err, workerhost.ErrQueueFull),
		errors.Is(err, workerhost.ErrTooLarge), errors.Is(err, workerhost.ErrNotRunning):
		outcome = Refused
	}
	return Failure(outcome, err)
}

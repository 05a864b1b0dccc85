package catalog

import (
	"bytes"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/content"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// Result is a call's answer.
type Result struct {
	// JSON is one valid, compact JSON value.
	JSON    []byte
	Outcome Outcome
	Ran     Ran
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
	Ran            Ran
	// Approved is set when a person approved the call.
	Approved bool
	Began    time.Time
	// Duration leaves out the wait for a person.
	Duration time.Duration
}

const maxErrorLength = 500

// Failure is the result {ok:false, error} with the error's text.
func Failure(outcome Outcome, err error) Result { return failure(outcome, "", err) }

func failure(outcome Outcome, ran Ran, err error) Result {
	type failure struct {
		OK              bool     `json:"ok"`
		Tag             string   `json:"_tag,omitzero"`
		Error           string   `json:"error"`
		Ran             Ran      `json:"ran,omitzero"`
		Problems        []string `json:"problems,omitzero"`
		OmittedProblems *int     `json:"omittedProblems,omitzero"`
	}
	body := failure{Error: plaintext.Cut(err.Error(), maxErrorLength), Ran: ran}
	if invalid, ok := errors.AsType[*schema.InvalidError](err); ok {
		body.Tag, body.Problems, body.OmittedProblems = "InvalidToolArguments", invalid.Problems, &invalid.Omitted
	}
	encoded, _ := json.Marshal(body, jsontext.AllowInvalidUTF8(true)) // strings and numbers always encode
	return Result{JSON: encoded, Outcome: outcome, Ran: ran}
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

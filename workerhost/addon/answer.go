package addon

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/workerhost/addon/internal/process"
)

// Answer is what an add-on said, or what stands for it after a refusal or a failure.
type Answer struct {
	// Result is compact JSON, with numbers as they were written.
	Result jsontext.Value
	// Raw, when it is not nil, replaces Result.
	Raw      []byte
	ExitCode int
	IsError  bool
	// Stderr is for a terminal or a log, and never for a model.
	Stderr string
}

// JSON is the answer as a tool's result.
func (a Answer) JSON() []byte {
	if a.Raw == nil {
		return a.Result
	}
	return encode(map[string][]byte{"raw_base64": a.Raw})
}

// The reasons of a Failure.
const (
	Timeout = "addon_timeout"
	Failed  = "addon_failed"
	Busy    = "addon_busy"
	Rate    = "addon_rate"
)

// Two of the reasons of a Refusal.
const (
	UnknownAddon     = "addon_unknown"
	InvalidArguments = "invalid_arguments"
)

// Failure is the error for a call that got no answer.
type Failure struct{ Reason, Fix, Addon, Stderr string }

func (f *Failure) Error() string { return f.Fix }

// Refusal is the error for a call that was turned down before any process started.
type Refusal struct{ Reason, Fix string }

func (r *Refusal) Error() string { return r.Fix }

// AnswerFor gives the answer that stands for a *Failure or a *Refusal. For any other error, ok is false.
func AnswerFor(err error) (answer Answer, ok bool) {
	type result struct {
		Status string `json:"status"`
		Reason string `json:"reason"`
		Fix    string `json:"fix"`
		Addon  string `json:"addon,omitzero"`
	}
	if f, ok := errors.AsType[*Failure](err); ok {
		return Answer{Result: encode(result{"unreachable", f.Reason, f.Fix, f.Addon}), ExitCode: 5, IsError: true, Stderr: f.Stderr}, true
	}
	if r, ok := errors.AsType[*Refusal](err); ok {
		return Answer{Result: encode(result{"invalid", r.Reason, r.Fix, ""}), ExitCode: 2, IsError: true}, true
	}
	return Answer{}, false
}

func refuse(reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Fix: fmt.Sprintf(format, args...)}
}

func (a *Addon) failure(reason, stderr, format string, args ...any) *Failure {
	advice := fmt.Sprintf(`Repair or reinstall it, or run 'sidecar addon disable %s'.`, a.Name)
	if reason != Failed {
		advice = "Try again later."
	}
	return &Failure{Reason: reason, Addon: a.Name, Stderr: stderr, Fix: fmt.Sprintf("The add-on %s %s. %s", a.Name, fmt.Sprintf(format, args...), advice)}
}

// encode is for values of our own, which always encode.
func encode(value any) []byte {
	encoded, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	return encoded
}

// parseAnswer's errors quote nothing of the output, which a model may not be meant to see.
func parseAnswer(out process.Output) (Answer, error) {
	var said struct {
		Result   jsontext.Value `json:"result"`
		Raw      *string        `json:"raw"`
		ExitCode *uint8         `json:"exit_code"`
		IsError  *bool          `json:"is_error"`
		Stderr   string         `json:"stderr"`
	}
	stdout := bytes.TrimSpace(jsonfile.UTF8(out.Stdout))
	if len(stdout) == 0 {
		return Answer{}, errors.New("printed no answer")
	}
	// Python writes a file name that is not UTF-8 with lone surrogates. They become U+FFFD.
	lenient := jsontext.AllowInvalidUTF8(true)
	err := json.Unmarshal(stdout, &said, lenient)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		return Answer{}, fmt.Errorf("gave an answer whose %s has the wrong type or range", wrong.JSONPointer.LastToken())
	}
	if err != nil || stdout[0] != '{' {
		return Answer{}, errors.New("printed something other than one JSON object")
	}
	if said.Result == nil || said.Raw != nil {
		said.Result = jsontext.Value("null")
	}
	answer := Answer{Result: said.Result, ExitCode: out.ExitCode, Stderr: string(out.Stderr)}
	if said.Stderr != "" {
		answer.Stderr += strings.TrimSuffix(said.Stderr, "\n") + "\n"
	}
	if said.Raw != nil {
		if answer.Raw, err = base64.StdEncoding.DecodeString(*said.Raw); err != nil {
			return Answer{}, errors.New("gave an answer whose raw is not base64")
		}
	}
	if said.ExitCode != nil {
		answer.ExitCode = int(*said.ExitCode)
	}
	if answer.IsError = answer.ExitCode != 0; said.IsError != nil {
		answer.IsError = *said.IsError
	}
	return answer, answer.Result.Format(lenient)
}

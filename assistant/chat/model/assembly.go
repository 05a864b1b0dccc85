package model

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const maxCalls = 128

type chunk struct {
	Choices []struct {
		Delta        delta  `json:"delta"`
		Message      *delta `json:"message"` // from a server that does not stream
		FinishReason string `json:"finish_reason"`
	} `json:"choices"`
	Fingerprint any `json:"system_fingerprint"`
}

type delta struct {
	Content text       `json:"content"`
	Refusal text       `json:"refusal"`
	Calls   []fragment `json:"tool_calls"`
	reasoningDelta
}

// text is a string, or a list of parts of which some have text.
type text string

func (t *text) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '[' {
		return json.UnmarshalDecode(decoder, (*string)(t))
	}
	var parts []struct {
		Text string `json:"text"`
	}
	err := json.UnmarshalDecode(decoder, &parts)
	for _, part := range parts {
		*t += text(part.Text)
	}
	return err
}

// fragment is a piece of a call.
type fragment struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
	} `json:"function"`
	Unknown map[string]jsontext.Value `json:",embed"`
}

// arguments is the fragment's share of the arguments, whether it came as a string or as the object itself.
func (f fragment) arguments() []byte {
	switch raw := f.Function.Arguments; raw.Kind() {
	case '"':
		unquoted, _ := jsontext.AppendUnquote(nil, raw) // it fails only to say that it replaced invalid UTF-8
		return unquoted
	case 'n':
		return nil
	default:
		return raw
	}
}

// assembly puts a reply together from its chunks.
type assembly struct {
	text         strings.Builder
	reasoning    reasoningAssembly
	calls        []*partialCall
	finishReason string
	begun        bool // a choice has come
	fromOllama   bool
}

type partialCall struct {
	Call
	index *int
}

func (a *assembly) add(data []byte, onText func(string)) error {
	var next chunk
	if json.Unmarshal(data, &next, lenient()) != nil {
		return errNotChat
	}
	if len(next.Choices) == 0 { // usage, or a content filter's notes
		return nil
	}
	a.begun, a.fromOllama = true, a.fromOllama || next.Fingerprint == "fp_ollama"
	choice := next.Choices[0]
	if choice.Message != nil && a.text.Len() == 0 && len(a.calls) == 0 {
		choice.Delta = *choice.Message
	}
	if piece := string(choice.Delta.Content + choice.Delta.Refusal); piece != "" {
		a.text.WriteString(piece)
		onText(piece)
	}
	a.reasoning.add(choice.Delta.reasoningDelta)
	for _, piece := range choice.Delta.Calls {
		if a.addFragment(piece); len(a.calls) > maxCalls {
			return errTooManyCalls
		}
	}
	// A call that goes on after a finish reason needs an end of its own.
	if !a.cutOff() && (choice.FinishReason != "" || len(choice.Delta.Calls) > 0) {
		a.finishReason = choice.FinishReason
	}
	return nil
}

func (a *assembly) addFragment(piece fragment) {
	name, arguments := piece.Function.Name, piece.arguments()
	maps.DeleteFunc(piece.Unknown, func(_ string, value jsontext.Value) bool { return value.Kind() == 'n' })
	call := a.continued(piece)
	if call != nil && name != "" && bytes.HasPrefix(arguments, []byte("{")) && call.complete() {
		// A whole call follows a whole call. Under the same id, it may be the same one again.
		if piece.ID != "" && name == call.Name && bytes.Equal(arguments, call.Arguments) {
			arguments = nil
		} else {
			call = nil
		}
	}
	if call == nil {
		if piece.ID == "" && name == "" && len(arguments) == 0 && len(piece.Unknown) == 0 {
			return
		}
		call = &partialCall{index: piece.Index, Call: Call{ID: piece.ID, unknown: map[string]jsontext.Value{}}}
		a.calls = append(a.calls, call)
	}
	if name != call.Name { // the name comes once, again with every piece, or in pieces
		call.Name += name
	}
	call.Arguments = append(call.Arguments, arguments...)
	maps.Copy(call.unknown, piece.Unknown)
}

// continued finds the call that a fragment belongs to, or nil if it opens one.
func (a *assembly) continued(piece fragment) *partialCall {
	name := piece.Function.Name
	var sameID, latest *partialCall
	for _, call := range slices.Backward(a.calls) {
		if piece.ID != "" && piece.ID != call.ID {
			continue
		}
		if piece.Index == nil || call.index != nil && *call.index == *piece.Index {
			if name != "" && call.Name != "" && name != call.Name && (len(call.Arguments) > 0 || call.ID == "") {
				return nil
			}
			return call
		}
		if piece.ID != "" {
			sameID = cmp.Or(sameID, call)
		} else if call.index == nil {
			latest = cmp.Or(latest, call)
		}
	}
	if name != "" {
		return nil
	}
	return cmp.Or(sameID, latest)
}

func (c *partialCall) complete() bool {
	return bytes.HasSuffix(bytes.TrimSpace(c.Arguments), []byte("}")) && isObject(c.Arguments)
}

func (a *assembly) cutOff() bool {
	return slices.Contains([]string{"length", "max_tokens", "model_length", "content_filter", "error", "abort", "insufficient_system_resource"}, strings.ToLower(a.finishReason))
}

func (a *assembly) finish() Reply {
	reply := Reply{Message: Message{Role: Assistant, Content: a.text.String()}, CutOff: a.cutOff()}
	taken := map[string]bool{"": true}
	for _, partial := range a.calls {
		call := partial.Call
		if taken[call.ID] {
			call.ID = rand.Text()[:9] // the only length that Mistral takes
		}
		taken[call.ID] = true
		call.Name = cmp.Or(call.Name, "unnamed")
		if call.Arguments = bytes.TrimSpace(call.Arguments); len(call.Arguments) == 0 || string(call.Arguments) == "null" {
			call.Arguments = []byte("{}")
		}
		reply.Calls = append(reply.Calls, call)
	}
	if len(reply.Calls) > 0 {
		reply.Reasoning = a.reasoning.finish()
	}
	return reply
}

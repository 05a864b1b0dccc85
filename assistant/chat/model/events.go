package model

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient passes other people's JSON through as it is.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// readEvents passes on each chunk of an answer, and returns nil only at a proper
// end. A strict reader of server-sent events would fail on real servers, which
// leave out blank lines, add a field of their own, or do not stream at all.
func readEvents(answer io.Reader, onChunk func([]byte) error) error {
	source := bufio.NewReader(answer)
	deliver := func(data []byte) error {
		if reportsError(data) {
			return &refusal{status: http.StatusOK, body: data}
		}
		return onChunk(data)
	}
	var event []byte // the data lines so far, when one was not enough
	for begun := false; ; {
		line, err := source.ReadBytes('\n')
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		first := !begun && len(line) > 0
		begun = begun || first
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimSpace(value)
		ended := len(line) == 0 && err == nil
		switch {
		case first && line[0] == '<':
			return errNotChat
		case first && line[0] == '{': // the server does not stream
			rest, err := io.ReadAll(source)
			if err != nil {
				return fmt.Errorf("%w: %w", errDropped, err)
			}
			return deliver(append(line, rest...))
		case string(field) == "error": // llama.cpp's own field
			return &refusal{status: http.StatusOK, body: value}
		case string(field) == "data" && len(value) > 0:
			if string(value) == "[DONE]" && event == nil {
				return nil
			}
			ended = event == nil && jsontext.Value(value).IsValid(lenient())
			event = append(append(event, value...), '\n')
		}
		if event != nil && (ended || err != nil && jsontext.Value(event).IsValid(lenient())) {
			if err := deliver(event); err != nil {
				return err
			}
			event = nil
		}
		if err != nil {
			return fmt.Errorf("%w: %w", errDropped, err)
		}
	}
}

func reportsError(data []byte) bool {
	var report struct {
		Error  any `json:"error"`
		Object any `json:"object"`
	}
	return bytes.Contains(data, []byte(`"error"`)) && json.Unmarshal(data, &report, lenient()) == nil && (report.Error != nil || report.Object == "error")
}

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

const (
	maxReplyBytes = 64 << 20
	maxErrorBytes = 64 << 10
)

// exchange is the library's HTTP hook for one request. It does what the
// library cannot: send unknown fields back, bound a reply, tell a dropped
// stream from [DONE], and keep what a server said about an error.
type exchange struct {
	client   *http.Client
	messages []Message

	response  *http.Response
	complaint []byte // the body of a failure, or an event that reported one
}

// lenient passes other people's JSON through as it is.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

func (e *exchange) Do(request *http.Request) (*http.Response, error) {
	var body struct {
		Rest     jsontext.Value `json:",embed"`
		Messages []Message      `json:"messages"`
	}
	if err := json.UnmarshalRead(request.Body, &body, lenient()); err != nil {
		return nil, err
	}
	body.Messages = e.messages
	encoded, err := json.Marshal(body, lenient())
	if err != nil {
		return nil, err
	}
	outgoing, err := http.NewRequestWithContext(request.Context(), request.Method, request.URL.String(), bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	outgoing.Header = request.Header
	if e.response, err = e.client.Do(outgoing); err != nil {
		e.response = nil
		return nil, err
	}
	if e.response.StatusCode != http.StatusOK {
		e.complaint, _ = io.ReadAll(io.LimitReader(e.response.Body, maxErrorBytes)) // the status says enough without it
		return nil, errReported
	}
	events := *e.response
	events.Body = io.NopCloser(&eventReader{exchange: e, source: bufio.NewReader(http.MaxBytesReader(nil, e.response.Body, maxReplyBytes))})
	return &events, nil
}

func (e *exchange) close() {
	if e.response != nil {
		_ = e.response.Body.Close()
	}
}

// eventReader gives the library whole data lines, and never io.EOF.
type eventReader struct {
	exchange *exchange
	source   *bufio.Reader
	begun    bool
	pending  []byte
}

func (r *eventReader) Read(p []byte) (n int, err error) {
	for len(r.pending) == 0 {
		if r.pending, err = r.next(); err != nil {
			return 0, err
		}
	}
	n = copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

func (r *eventReader) next() ([]byte, error) {
	line, err := r.source.ReadBytes('\n')
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	first := !r.begun && len(line) > 0
	r.begun = r.begun || first
	data, isData := bytes.CutPrefix(line, []byte("data:"))
	switch {
	case first && line[0] == '<':
		return nil, errNotChat
	case first && line[0] == '{': // the server does not stream
		rest, err := io.ReadAll(r.source)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errDropped, err)
		}
		whole, err := r.event(bytes.ReplaceAll(append(line, rest...), []byte("\n"), nil))
		return append(whole, "data: [DONE]\n"...), err
	case isData && (err == nil || jsontext.Value(data).IsValid(lenient()) || bytes.HasSuffix(data, []byte("[DONE]"))):
		return r.event(bytes.TrimSpace(data))
	case bytes.HasPrefix(line, []byte("error:")): // llama.cpp's own field
		r.exchange.complaint = line[len("error:"):]
		return nil, errReported
	case err == io.EOF:
		return nil, errDropped
	case err != nil:
		return nil, fmt.Errorf("%w: %w", errDropped, err)
	}
	return nil, nil
}

func (r *eventReader) event(data []byte) ([]byte, error) {
	if bytes.Contains(data, []byte(`"error"`)) {
		var report struct {
			Error  any `json:"error"`
			Object any `json:"object"`
		}
		if json.Unmarshal(data, &report, lenient()) == nil && (report.Error != nil || report.Object == "error") {
			r.exchange.complaint = data
			return nil, errReported
		}
	}
	// The space keeps the library from taking {"error":null,…} for a failure.
	if rest, isObject := bytes.CutPrefix(data, []byte("{")); isObject {
		return fmt.Appendf(nil, "data: { %s\n", rest), nil
	}
	return fmt.Appendf(nil, "data: %s\n", data), nil
}

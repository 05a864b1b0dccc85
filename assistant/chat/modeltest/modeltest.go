// Package modeltest is a scripted OpenAI-compatible server on loopback.
package modeltest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/chat/model"
)

// Key is the API key of Client.
const Key = "sk-test/0123456789abcdef"

// Server answers each request with the next step of its script.
type Server struct {
	// BaseURL ends in /v1.
	BaseURL string

	t        testing.TB
	mu       sync.Mutex
	script   []http.HandlerFunc
	requests []Request
}

// Request is what the server was sent.
type Request struct {
	Header   http.Header `json:"-"`
	Query    string      `json:"-"`
	Body     string      `json:"-"`
	Messages []Message
	Tools    []struct {
		Function struct {
			Name       string
			Parameters json.RawMessage
		}
	}
}

// Message is one entry of a request's conversation.
type Message struct {
	Role string
	// Content is the text. Images are the addresses of the image parts.
	Content    string          `json:"-"`
	Images     []string        `json:"-"`
	RawContent json.RawMessage `json:"content"`
	CallID     string          `json:"tool_call_id"`
	Calls      []struct {
		ID       string
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
}

func (m *Message) readContent() {
	var parts []struct {
		Text  string
		Image struct{ URL string } `json:"image_url"`
	}
	if json.Unmarshal(m.RawContent, &parts) != nil {
		_ = json.Unmarshal(m.RawContent, &m.Content)
	}
	for _, part := range parts {
		if m.Content += part.Text; part.Image.URL != "" {
			m.Images = append(m.Images, part.Image.URL)
		}
	}
}

// Start serves until the test ends. Like the strictest real servers, it fails a
// conversation in which a call is not followed by its own result, a user
// message follows anything but an answer, or another role has images.
func Start(t testing.TB, script ...http.HandlerFunc) *Server {
	s := &Server{t: t, script: script}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client has left
		}
		request := Request{Header: r.Header, Query: r.URL.RawQuery, Body: string(body)}
		err = json.Unmarshal(body, &request)
		for i := range request.Messages {
			request.Messages[i].readContent()
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		s.mu.Lock()
		step, script := len(s.requests), s.script
		s.requests = append(s.requests, request)
		s.mu.Unlock()
		if err != nil || r.URL.Path != "/v1/chat/completions" || step >= len(script) || !wellFormed(request.Messages) {
			t.Errorf("the model server did not expect request %d, to %s: %.2000s", step+1, r.URL.Path, body)
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		script[step](w, r)
	}))
	t.Cleanup(web.Close)
	s.BaseURL = web.URL + "/v1"
	return s
}

func wellFormed(messages []Message) bool {
	var owed []string
	for i, message := range messages {
		follows := messages[max(i-1, 0)].Role
		if message.Role == model.User && i > 0 && follows != model.System && follows != model.Assistant || message.Role != model.User && message.Images != nil {
			return false
		}
		if message.Role == model.ToolResult {
			if len(owed) == 0 || owed[0] != message.CallID {
				return false
			}
			owed = owed[1:]
		} else if len(owed) > 0 {
			return false
		}
		for _, call := range message.Calls {
			var arguments map[string]json.RawMessage
			if call.ID == "" || slices.Contains(owed, call.ID) || json.Unmarshal([]byte(call.Function.Arguments), &arguments) != nil {
				return false
			}
			owed = append(owed, call.ID)
		}
	}
	return len(owed) == 0 && len(messages) > 0 && messages[len(messages)-1].Role != model.Assistant
}

// Then replaces the steps that have not been asked for yet.
func (s *Server) Then(steps ...http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(make([]http.HandlerFunc, len(s.requests)), steps...)
}

// Client talks to this server.
func (s *Server) Client() *model.Client {
	client, err := model.New(model.Config{Model: "scripted", BaseURL: s.BaseURL, APIKey: Key})
	if err != nil {
		s.t.Fatal(err)
	}
	return client
}

// Requests returns those so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Stream is a step that sends each of events as it is, and no more.
func Stream(events ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range events {
			_, _ = io.WriteString(w, event)
			_ = http.NewResponseController(w).Flush()
		}
	}
}

// Done is the event that ends a stream.
const Done = "data: [DONE]\n\n"

// Delta is the event for one delta, given as JSON.
func Delta(delta string) string {
	return `data: {"choices":[{"index":0,"delta":` + delta + `,"finish_reason":null}]}` + "\n\n"
}

// Fragment is the event for a piece of a call, given as JSON.
func Fragment(call string) string { return Delta(`{"tool_calls":[` + call + `]}`) }

// Finish is the event with a finish reason.
func Finish(reason string) string {
	return `data: {"choices":[{"index":0,"delta":{},"finish_reason":"` + reason + `"}]}` + "\n\n"
}

// Text is a step that answers, a word at a time.
func Text(text string) http.HandlerFunc {
	var events []string
	for word := range strings.SplitAfterSeq(text, " ") {
		events = append(events, Delta(`{"content":`+quote(word)+`}`))
	}
	return Stream(append(events, Finish("stop"), Done)...)
}

// Calls is a step that calls tools, given as names and arguments in turn. The ids are call_0, call_1 and so on.
func Calls(namesAndArguments ...string) http.HandlerFunc {
	var events []string
	for i := range len(namesAndArguments) / 2 {
		name, arguments := quote(namesAndArguments[2*i]), quote(namesAndArguments[2*i+1])
		events = append(events, Fragment(fmt.Sprintf(`{"index":%d,"id":"call_%[1]d","type":"function","function":{"name":%s,"arguments":%s}}`, i, name, arguments)))
	}
	return Stream(append(events, Finish("tool_calls"), Done)...)
}

// Status is a step that answers with a status and a body.
func Status(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Busy is a step that answers with a status and a Retry-After header.
func Busy(status int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		Status(status, `[{"error":{"message":"Slow down"}}]`)(w, r)
	}
}

// Thinking is a step that sends one word, and then nothing until the client leaves.
func Thinking(word string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		Stream(Delta(`{"content":`+quote(word)+`}`))(w, r)
		<-r.Context().Done()
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

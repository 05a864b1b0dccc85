package mcpbridge

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// exchange is one HTTP request, and the ResponseWriter that the SDK gets for it.
// The SDK answers in JSON, which is the cheaper. If progress or a question must
// go first, the exchange turns the response into an event stream.
type exchange struct {
	access       Access
	body         []byte
	posted       bool
	takesStreams bool
	// answered is the size of the results so far, which in a batch are all held until the last.
	answered atomic.Int64
	gone     <-chan struct{}

	// header is the SDK's alone, so that it never shares a map with send.
	header  http.Header
	control *http.ResponseController

	mu        sync.Mutex
	w         http.ResponseWriter
	began     bool
	streaming bool
	finished  bool
}

func newExchange(w http.ResponseWriter, r *http.Request, body []byte, access Access) *exchange {
	return &exchange{access: access, body: body, posted: r.Method == http.MethodPost, gone: r.Context().Done(), header: http.Header{}, control: http.NewResponseController(w), w: w}
}

func (e *exchange) Header() http.Header { return e.header }

func (e *exchange) WriteHeader(status int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.begin(status)
}

func (e *exchange) begin(status int) {
	if e.began || e.finished {
		return
	}
	e.began = true
	// The SDK refuses a body that is not JSON in plain text. Looking only now saves every good request a scan.
	if status == http.StatusBadRequest && e.posted && strings.HasPrefix(e.header.Get("Content-Type"), "text/plain") && !isJSON(e.body) {
		refuse(e.w, jsonrpc.CodeParseError, errors.New("the body is not valid JSON: send one JSON-RPC message"))
		e.finished = true
		return
	}
	maps.Copy(e.w.Header(), e.header)
	e.w.WriteHeader(status)
}

func (e *exchange) Write(data []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.begin(http.StatusOK)
	if e.streaming {
		return len(data), e.write([]byte("event: message\ndata: "), data, []byte("\n\n"))
	}
	return len(data), e.write(data)
}

func (e *exchange) write(parts ...[]byte) error {
	if e.finished {
		return errClientLeft
	}
	for _, part := range parts {
		if _, err := e.w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

func (e *exchange) Flush() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.begin(http.StatusOK)
	if !e.finished {
		_ = e.control.Flush() // the next write reports it
	}
}

// finish is called when the handler returns, after which the ResponseWriter must not be used.
func (e *exchange) finish() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.finished = true
}

func (e *exchange) canSend() bool          { return e.takesStreams }
func (e *exchange) ended() <-chan struct{} { return e.gone }
func (e *exchange) keepAlive()             { e.stream([]byte(": waiting\n\n")) }
func (e *exchange) send(message []byte) {
	e.stream([]byte("event: message\ndata: "), message, []byte("\n\n"))
}

func (e *exchange) stream(parts ...[]byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.finished || e.began && !e.streaming {
		return
	}
	if !e.began {
		e.began, e.streaming = true, true
		e.w.Header().Set("Content-Type", "text/event-stream")
		e.w.Header().Set("Cache-Control", "no-cache, no-transform")
		e.w.Header().Set("X-Accel-Buffering", "no")
	}
	if e.write(parts...) == nil {
		_ = e.control.Flush() // a failure ends the request's context
	}
}

// makeRoom bounds only a batch. What connections leave unread is the HTTP server's to bound.
func (e *exchange) makeRoom(_ context.Context, size int) error {
	select {
	case <-e.gone:
		return errClientLeft
	default:
	}
	if size > smallAnswer && isBatch(e.body) && e.answered.Add(int64(size)) > roomSize {
		return errLargeBatch
	}
	return nil
}

// refuse answers a request that never reaches the SDK.
func refuse(w http.ResponseWriter, code int64, reason error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	_, _ = w.Write(refusal(nil, code, reason))
}

func isBatch(body []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(body, " \t\r\n"), []byte("[")) }

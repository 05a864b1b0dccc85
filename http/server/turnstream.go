package server

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/pluginhost/pluginhost/assistant/chat"
)

// turnKeepAlive keeps proxies from closing a stream that waits for a person or a model.
const turnKeepAlive = 15 * time.Second

// turnStream writes a turn as server-sent events. The first one starts the response.
type turnStream struct {
	w      http.ResponseWriter
	broken func() // called when the client no longer takes events

	mu        sync.Mutex
	keepAlive *time.Timer
	closed    bool
}

func (s *turnStream) send(event chat.Event) {
	data, err := json.Marshal(event, chat.Exactly())
	if err != nil {
		s.broken()
		return
	}
	s.write(slices.Concat([]byte("data: "), data, []byte("\n\n")))
}

func (s *turnStream) write(frame []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	if s.keepAlive == nil {
		s.w.Header().Set("Content-Type", "text/event-stream")
		s.w.Header().Set("Cache-Control", "no-store, no-transform")
		s.w.Header().Set("X-Accel-Buffering", "no")
		s.keepAlive = time.AfterFunc(turnKeepAlive, func() { s.write([]byte(": waiting\n\n")) })
	}
	s.keepAlive.Reset(turnKeepAlive)
	control := http.NewResponseController(s.w)
	if _, err := s.w.Write(frame); err != nil || control.Flush() != nil {
		s.broken()
	}
}

func (s *turnStream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed = true; s.keepAlive != nil {
		s.keepAlive.Stop()
	}
}

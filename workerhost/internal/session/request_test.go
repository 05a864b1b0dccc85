package session

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/pluginhost/pluginhost/workerhost/internal/child"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// answers is a peer with a reply for each method.
type answers struct {
	Peer
	replies map[string]wire.Reply
}

func (a answers) Requested(_ context.Context, _ *Call, request wire.Request) (wire.Reply, *wire.Failure) {
	return a.replies[request.Method], nil
}

// A real worker always reads, so this session has none.
func TestAnswersDoNotPileUpForAWorkerThatReadsNone(t *testing.T) {
	large := bytes.Repeat([]byte("1"), 1<<20)
	s := &Session{
		process: &child.Process{}, ended: t.Context(), unsent: make(chan struct{}, 1), writing: true,
		peer:     answers{replies: map[string]wire.Reply{"file": {Data: large}, "stored": {Value: large}, "change": {Value: []byte("true")}}},
		outgoing: make([]byte, maxUnread, maxUnread+4<<20),
	}
	ask := func(method string) (queued []byte, err error) {
		before := len(s.outgoing)
		if err := s.serve(wire.Frame{Kind: wire.KindRequest, ID: 1, Payload: slices.Concat(wire.Request{Method: method}.Parts()...)}); err != nil {
			return nil, err
		}
		<-s.unsent
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.outgoing[before:], nil
	}
	for i, c := range []struct{ method, want string }{{"file", string(large)}, {"file", "too many answers"}, {"stored", "too many answers"}, {"change", "true"}} {
		if queued, err := ask(c.method); err != nil || !bytes.Contains(queued, []byte(c.want)) {
			t.Fatalf("answer %d has %d bytes and the error %v, want %.20s", i, len(queued), err, c.want)
		}
	}

	var err error
	for i := 0; i < wire.MaxOpenRequests && err == nil; i++ {
		_, err = ask("change")
	}
	if !errors.Is(err, wire.ErrMalformed) {
		t.Fatalf("with more answers unread than a worker may wait for, got %v", err)
	}

	s.outgoing = s.outgoing[:0]
	if queued, err := ask("stored"); err != nil || len(queued) < len(large) {
		t.Fatalf("once all is read, an answer has %d bytes and the error %v", len(queued), err)
	}
}

package session

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

const (
	// Once maxUnread bytes wait for a worker, only small answers join them. One to a change is small, so it stays true.
	maxUnread   = 2 * wire.MaxFrame
	smallAnswer = 1 << 10
)

// requests are those of the worker that are under way.
type requests struct {
	cancels map[uint32]context.CancelFunc
	bytes   int
	// unread counts the answers in a row that were queued behind maxUnread bytes.
	unread int
	// compiling is set from a miss in the cache of machine code until the worker has that code. It needs no lock.
	compiling atomic.Bool
}

// serve answers a request on a goroutine of its own, so that a slow application cannot hide the worker's death.
func (s *Session) serve(frame wire.Frame) error {
	request, err := wire.ParseRequest(frame.Payload)
	if err != nil {
		return err
	}
	id, size := frame.ID, len(frame.Payload)
	s.mu.Lock()
	defer s.mu.Unlock()
	open := &s.requests
	if len(s.outgoing) <= maxUnread {
		open.unread = 0
	}
	// A worker keeps within these by itself, with room to spare for the request that it blocks on.
	if open.cancels[id] != nil || len(open.cancels)+open.unread > wire.MaxOpenRequests || open.bytes > 3*wire.MaxRequest {
		return wire.ErrMalformed
	}
	parent, c := s.ended, s.calls[request.Call]
	if c != nil && c.abandoned {
		c = nil
	}
	if c != nil {
		if c.context == nil {
			c.context, c.cancel = context.WithCancel(s.ended)
		}
		parent = c.context
	}
	ctx, cancel := context.WithCancel(parent)
	if open.cancels == nil {
		open.cancels = map[uint32]context.CancelFunc{}
	}
	open.cancels[id] = cancel
	open.bytes += size
	go func() {
		defer cancel()
		reply, refusal := s.answer(ctx, c, request)
		if len(reply.Value)+len(reply.Data) > wire.MaxFrame-1024 {
			refusal = &wire.Failure{Name: "Error", Message: fmt.Sprintf("%s: the answer is over the limit of %d MiB", request.Method, wire.MaxFrame>>20)}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(open.cancels, id)
		open.bytes -= size
		if len(s.outgoing) > maxUnread {
			if open.unread++; len(reply.Value)+len(reply.Data) > smallAnswer {
				refusal = &wire.Failure{Name: "Error", Message: request.Method + ": too many answers are waiting to be read"}
			}
		}
		if refusal != nil {
			s.send(wire.KindRefuse, id, wire.Encode(refusal))
		} else {
			s.send(wire.KindReply, id, reply.Parts()...)
		}
	}()
	return nil
}

// answer leaves all to the peer, but what WebAssembly means for the process.
func (s *Session) answer(ctx context.Context, c *Call, request wire.Request) (wire.Reply, *wire.Failure) {
	if request.Method == wire.StartMachineCode {
		// In a loop of machine code, a worker would not notice that the host is gone.
		if err := s.process.Tether.Tie(s.PID()); err != nil {
			return wire.Reply{}, &wire.Failure{Name: "Error", Message: "cannot start WebAssembly: " + err.Error()}
		}
		return wire.Reply{}, nil
	}
	reply, refusal := s.peer.Requested(ctx, c, request)
	if request.Method == wire.LoadMachineCode || request.Method == wire.StoreMachineCode {
		s.requests.compiling.Store(request.Method == wire.LoadMachineCode && len(reply.Data) == 0)
	}
	return reply, refusal
}

func (s *Session) abort(id uint32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.requests.cancels[id]; cancel != nil {
		cancel()
	}
}

// Package session is the host's side of one worker process. It sends calls and
// matches their answers, serves the worker's requests, and holds the process to
// its limits of memory and time. It trusts nothing that the worker sends.
package session

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pluginhost/pluginhost/internal/spin"
	"github.com/pluginhost/pluginhost/workerhost/internal/child"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// Session is safe for concurrent use.
type Session struct {
	process *child.Process
	setup   wire.Setup
	peer    Peer

	// ended is done when the process is gone, and its cause says why.
	ended  context.Context
	end    context.CancelCauseFunc
	awake  atomic.Bool
	heard  atomic.Bool // a frame has come since the monitor last looked
	own    atomic.Int64
	woken  chan struct{}
	unsent chan struct{}

	// receiving is held while a frame is handled, and guards the process's Inbox. It comes before mu.
	receiving sync.Mutex
	// answers knows how soon lone calls have been answered.
	answers spin.Poller
	callers atomic.Int32

	// mu also guards the process's Outbox.
	mu       sync.Mutex
	outgoing []byte
	writing  bool             // write has a batch
	calls    map[uint32]*Call // all that have not ended
	held     []*Call          // not yet sent
	unacked  []*Call          // sent, oldest first
	inFlight int              // the size of unacked
	weight   int64            // of the calls that were sent and have not ended
	requests requests
	verdict  error // why the host or the worker ends the process
	closed   bool
	noneRan  bool // the worker said that it had begun none of unacked
}

// Peer takes what a worker sends of its own accord. A call is nil for code that runs outside any, or after its own has ended.
type Peer interface {
	Logged(call *Call, entry wire.Log)
	// Requested runs on a goroutine of its own for each request. ctx ends when the
	// worker aborts the request, when its call ends or is given up, and when the worker dies.
	Requested(ctx context.Context, call *Call, request wire.Request) (wire.Reply, *wire.Failure)
	// Exited is called once, before the calls under way are told.
	Exited(cause error)
}

// Start takes over a process that has been sent nothing yet. It does not block.
func Start(process *child.Process, setup wire.Setup, peer Peer) *Session {
	process.Outbox.Piped() // the setup
	s := &Session{
		process: process, setup: setup, peer: peer, calls: map[uint32]*Call{},
		woken: make(chan struct{}, 1), unsent: make(chan struct{}, 1),
		outgoing: wire.Append(nil, wire.KindSetup, 0, wire.Encode(setup)),
	}
	s.ended, s.end = context.WithCancelCause(context.Background())
	go s.write()
	go s.monitor()
	go func() {
		s.receive()
		s.finish()
	}()
	return s
}

// PID is the process's id.
func (s *Session) PID() int { return s.process.PID() }

// Ended is done when the process is gone, and its cause says why.
func (s *Session) Ended() context.Context { return s.ended }

// Kill ends the process for a reason, unless there is one already. It does not block.
func (s *Session) Kill(reason error) {
	s.mu.Lock()
	if s.verdict == nil {
		s.verdict = reason
	}
	s.mu.Unlock()
	s.process.Kill()
}

// Stop blocks until the process is gone. A second call is safe.
func (s *Session) Stop() {
	s.Kill(ErrStopped)
	<-s.ended.Done()
}

// finish reaps the process, fails the calls that it had begun, and hands back the others.
func (s *Session) finish() {
	cause := s.reap()
	s.receiving.Lock()
	s.handleMail(s.process.Inbox.Close())
	s.mu.Lock()
	s.process.Release()
	s.receiving.Unlock()
	if s.verdict != nil {
		cause = s.verdict
	}
	s.closed = true
	notBegun := s.unacked
	if len(notBegun) > 0 && !s.noneRan && s.awake.Load() {
		notBegun = notBegun[1:]
	}
	notBegun = slices.Concat(notBegun, s.held)
	calls := s.calls
	s.calls, s.held, s.unacked = nil, nil, nil
	s.mu.Unlock()

	s.peer.Exited(cause)
	s.end(cause)
	for _, c := range calls {
		if slices.Contains(notBegun, c) {
			c.end(nil, ErrNotBegun)
		} else {
			c.end(nil, cause)
		}
	}
}

func signal(flag chan struct{}) {
	select {
	case flag <- struct{}{}:
	default:
	}
}

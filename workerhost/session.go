package workerhost

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/child"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

const (
	// sendWindow bounds the calls that wait inside a worker, whose memory is the plugin's.
	sendWindow = 1 << 20
	// pongTimeout is how long a worker has to show that it still hears the host.
	pongTimeout = 900 * time.Millisecond
)

var (
	// errNotBegun is a call whose worker died before it started. It may go to another.
	errNotBegun = errors.New("the worker ended before the call began")
	errStopped  = errorOf(ErrNotRunning, "the plugin was stopped")
	errStuck    = fmt.Errorf("%w: its code %w without a break, so its worker was killed", ErrCrashed, errorOf(ErrTimeout, "ran past the timeout"))
)

// session is the host's side of one process: it sends calls and matches their
// answers. It is safe for concurrent use.
type session struct {
	process *child.Process
	limits  Limits
	peer    peer

	// ended is done when the process is gone, and its cause says why.
	ended      context.Context
	end        context.CancelCauseFunc
	awake      atomic.Bool
	requesting atomic.Bool
	woken      chan struct{}
	unsent     chan struct{}

	mu       sync.Mutex
	outgoing []byte
	writing  bool // write has a batch
	lastID   uint32
	calls    map[uint32]*call // whose callers still wait
	held     []*call          // not yet sent
	unacked  []*call          // sent, oldest first
	inFlight int              // the size of unacked
	verdict  error            // why the host or the worker ends the process
	closed   bool
	noneRan  bool // the worker said that it had begun none of unacked
	deaf     *time.Timer
}

// peer takes what a worker sends of its own accord.
type peer interface {
	logged(level, message string)
	requested(ctx context.Context, request wire.Request) ([]byte, error)
	// exited is called once, before the calls under way are told.
	exited(cause error)
}

type call struct {
	wire.Call
	id   uint32
	size int
	done chan outcome
}

type outcome struct {
	value []byte
	err   error
}

func (h *Host) startSession(setup wire.Setup, peer peer) (*session, error) {
	setup.Zone, setup.ZoneData = h.zone()
	setup.MemoryLimit, setup.MaxBlockMillis = h.limits.memoryBytes(), h.limits.ToolTimeout.Milliseconds()
	s := &session{
		limits: h.limits, peer: peer, calls: map[uint32]*call{},
		woken: make(chan struct{}, 1), unsent: make(chan struct{}, 1),
		outgoing: wire.Append(nil, wire.KindSetup, 0, wire.Encode(setup)),
	}
	var err error
	if s.process, err = h.startProcess(setup.PluginID); err != nil {
		return nil, err
	}
	s.ended, s.end = context.WithCancelCause(context.Background())
	if !h.track(s) {
		s.kill(errStopped)
	}
	maxFrame := wire.MaxRequest
	if setup.CompileDir != "" {
		maxFrame = wire.MaxFrame
	}
	go s.write()
	go s.watchMemory()
	go func() {
		s.receive(maxFrame)
		s.finish()
		h.untrack(s)
	}()
	return s, nil
}

// call blocks until the answer, the timeout, the end of ctx or the end of the process.
func (s *session) call(ctx context.Context, op wire.Op, name string, arguments []byte, timeout time.Duration) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c := &call{
		Call: wire.Call{Op: op, Name: name, Arguments: arguments, Deadline: time.Now().Add(timeout)},
		size: len(arguments) + 256, done: make(chan outcome, 1),
	}
	if !s.submit(c) {
		return nil, errNotBegun
	}
	expiry := time.NewTimer(timeout)
	defer expiry.Stop()
	select {
	case result := <-c.done:
		return result.value, result.err
	case <-ctx.Done():
		s.abandon(c)
		return nil, ctx.Err()
	case <-expiry.C:
		s.abandon(c)
		s.ping()
		return nil, ErrTimeout
	}
}

func (s *session) submit(c *call) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return false
	}
	if s.lastID++; s.lastID == 0 {
		s.lastID++
	}
	c.id = s.lastID
	s.calls[c.id] = c
	s.held = append(s.held, c)
	s.release()
	return true
}

// release sends the held calls that the window has room for. The caller holds mu.
func (s *session) release() {
	for len(s.held) > 0 && s.inFlight < sendWindow && s.verdict == nil {
		c := s.held[0]
		s.held = slices.Delete(s.held, 0, 1)
		s.unacked = append(s.unacked, c)
		s.inFlight += c.size
		s.outgoing = wire.AppendCall(s.outgoing, c.id, c.Call)
		c.Arguments = nil
		s.flush()
	}
}

func (s *session) abandon(c *call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.calls, c.id)
	s.held = slices.DeleteFunc(s.held, func(held *call) bool { return held == c })
	if slices.Contains(s.unacked, c) {
		s.send(wire.KindCancel, c.id, nil)
	}
}

// ping is the last resort after a timeout. A worker that is stuck in JavaScript
// ends itself, so this one is for a process that no longer runs at all.
func (s *session) ping() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.deaf == nil && !s.closed {
		s.deaf = time.AfterFunc(pongTimeout, func() { s.kill(errStuck) })
		s.send(wire.KindPing, 0, nil)
	}
}

// send queues a frame. The caller holds mu.
func (s *session) send(kind wire.Kind, id uint32, payload []byte) {
	s.outgoing = wire.Append(s.outgoing, kind, id, payload)
	s.flush()
}

// flush writes at once to a worker that is waiting for it. For a busy one, frames gather. The caller holds mu.
func (s *session) flush() {
	if !s.writing && len(s.unacked) <= 1 {
		written := s.process.Input.TryWrite(s.outgoing)
		if s.outgoing = slices.Delete(s.outgoing, 0, written); len(s.outgoing) == 0 {
			return
		}
	}
	signal(s.unsent)
}

// write is the one goroutine that can block on the worker's input. What queues up meanwhile goes in one write.
func (s *session) write() {
	var batch []byte
	for {
		select {
		case <-s.unsent:
		case <-s.ended.Done():
			return
		}
		s.mu.Lock()
		batch, s.outgoing, s.writing = s.outgoing, batch, true
		s.mu.Unlock()
		if _, err := s.process.Input.Write(batch); err != nil {
			return // the reader sees the process end
		}
		batch = wire.Reuse(batch)
		s.mu.Lock()
		s.writing = false
		s.mu.Unlock()
	}
}

// kill ends the process for a reason, unless there is one already. It does not block.
func (s *session) kill(reason error) {
	s.mu.Lock()
	if s.verdict == nil {
		s.verdict = reason
	}
	s.mu.Unlock()
	s.process.Kill()
}

// stop blocks until the process is gone.
func (s *session) stop() {
	s.kill(errStopped)
	<-s.ended.Done()
}

// finish reaps the process, fails the calls that it had begun, and hands back the others.
func (s *session) finish() {
	cause := reap(s.process, s.limits)
	s.mu.Lock()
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

	s.peer.exited(cause)
	s.end(cause)
	for _, c := range calls {
		if slices.Contains(notBegun, c) {
			c.done <- outcome{err: errNotBegun}
		} else {
			c.done <- outcome{err: cause}
		}
	}
}

func signal(flag chan struct{}) {
	select {
	case flag <- struct{}{}:
	default:
	}
}

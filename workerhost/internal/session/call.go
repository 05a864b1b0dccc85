package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

const (
	// lastWord is how long a caller that gives up waits to hear whether its call had begun, and whether it still runs.
	lastWord = 50 * time.Millisecond
	// progressBacklog is how many reports wait for a slow caller. Later ones are dropped.
	progressBacklog = 32
)

// Call is one attempt to run something in a worker. Use it once.
type Call struct {
	wire.Call
	// ID is not 0, and differs from that of every other call under way.
	ID uint32
	// Tool is the id of the AI tool that is called, if any. ReadOnly says that the call may change nothing.
	Tool     string
	ReadOnly bool
	// OnProgress, if set, runs on the caller's goroutine.
	OnProgress func(wire.Progress)
	// OnAck, if set, is told once that the call no longer keeps the worker from starting another. It must not block.
	OnAck func(began bool)
	// TakeBackAfter, if set, is how long the call stays behind another inside the worker. It then fails with ErrTakenBack.
	TakeBackAfter time.Duration

	size      int // 0 unless it was queued
	extension atomic.Int64
	progress  chan wire.Progress
	done      chan struct{}
	value     []byte
	err       error
	began     bool

	// These are guarded by Session.mu. The context is made at the call's first request.
	abandoned bool
	context   context.Context
	cancel    context.CancelFunc
}

// Context ends when the call does, or is given up. Only a call that was passed to Peer.Requested has one.
func (c *Call) Context() context.Context { return c.context }

// Extend moves the call's deadline to this much after the first one, for work that is not its own.
func (c *Call) Extend(by time.Duration) { c.extension.Store(int64(by)) }

// Done is closed when the worker has finished with the call, which may be after Session.Call has returned.
func (c *Call) Done() <-chan struct{} { return c.done }

// Began reports, once Session.Call has returned, that the call's code ran or may have.
func (c *Call) Began() bool { return c.began }

func (c *Call) end(value []byte, err error) {
	c.value, c.err = value, err
	if c.cancel != nil {
		c.cancel()
	}
	c.acknowledge()
	close(c.done)
}

func (c *Call) acknowledge() {
	if told := c.OnAck; told != nil {
		c.OnAck = nil
		told(hadBegun(c.err))
	}
}

// Call blocks until the answer, the call's deadline, the end of ctx or the end of the process.
// The deadline gives a bare ErrTimeout, and the worker's own refusal a *wire.Failure.
func (s *Session) Call(ctx context.Context, c *Call) ([]byte, error) {
	c.done = make(chan struct{})
	if c.WantsProgress = c.OnProgress != nil; c.WantsProgress {
		c.progress = make(chan wire.Progress, progressBacklog)
	}
	if s.callers.Add(1) == 1 {
		began := time.Now()
		defer func() { s.answers.Waited(time.Since(began)) }()
		if s.openMailbox() {
			s.submit(ctx, c)
			s.poll(c, began)
			return s.await(ctx, c)
		}
	}
	s.submit(ctx, c)
	return s.await(ctx, c)
}

func (s *Session) await(ctx context.Context, c *Call) ([]byte, error) {
	defer s.callers.Add(-1)
	if c.HasEnded() {
		return c.outcome()
	}
	deadline := clock{call: c}
	left := deadline.nextLook(time.Now())
	expiry := time.NewTimer(min(left, cmp.Or(c.TakeBackAfter, left)))
	defer expiry.Stop()
	for {
		select {
		case report := <-c.progress:
			c.OnProgress(report)
		case <-c.done:
			return c.outcome()
		case <-ctx.Done():
			s.abandon(c, wire.Cancelled)
			return nil, ctx.Err()
		case <-expiry.C:
			if more := deadline.nextLook(time.Now()); more > 0 {
				s.takeBack(c)
				expiry.Reset(more)
				continue
			}
			if c.HasEnded() {
				continue // the answer came first, while this process or OnProgress stood still
			}
			s.abandon(c, wire.TimedOut)
			return nil, ErrTimeout
		}
	}
}

func (c *Call) outcome() ([]byte, error) {
	for len(c.progress) > 0 {
		c.OnProgress(<-c.progress)
	}
	c.began = c.size > 0 && hadBegun(c.err)
	return c.value, c.err
}

// HasEnded reports whether Done is closed.
func (c *Call) HasEnded() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func hadBegun(err error) bool {
	if err == nil {
		return true
	}
	failure, ok := errors.AsType[*wire.Failure](err)
	return !errors.Is(err, ErrNotBegun) && (!ok || !failure.Unstarted)
}

// submit queues a call, or else ends it.
func (s *Session) submit(ctx context.Context, c *Call) {
	if err := ctx.Err(); err != nil {
		c.end(nil, err)
		return
	}
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		c.end(nil, ErrNotBegun)
		return
	}
	defer s.mu.Unlock()
	c.size = len(c.Arguments) + 256
	s.calls[c.ID] = c
	s.held = append(s.held, c)
	s.release()
	if !s.awake.Load() {
		signal(s.woken)
	}
}

func (s *Session) takeBack(c *Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.TakeBackAfter > 0 && slices.Index(s.unacked, c) > 0 {
		s.interrupt(wire.KindCancel, c.ID, []byte{byte(wire.TakeBack)})
	}
}

// abandon keeps a call from starting, or aborts its signal and its requests.
func (s *Session) abandon(c *Call, why wire.Abort) {
	s.mu.Lock()
	c.abandoned = true
	if c.cancel != nil {
		c.cancel()
	}
	if i := slices.Index(s.held, c); i >= 0 {
		s.held = slices.Delete(s.held, i, i+1)
		delete(s.calls, c.ID)
		s.mu.Unlock()
		c.end(nil, ErrNotBegun)
		return
	}
	if s.calls[c.ID] == c {
		s.interrupt(wire.KindCancel, c.ID, []byte{byte(why)})
	}
	s.mu.Unlock()

	select {
	case <-c.done:
		c.began = hadBegun(c.err)
	case <-time.After(lastWord):
		s.mu.Lock()
		defer s.mu.Unlock()
		// A worker starts no call after its deadline, so one that is still behind another never will.
		c.began = why != wire.TimedOut || slices.Index(s.unacked, c) < 1
	}
}

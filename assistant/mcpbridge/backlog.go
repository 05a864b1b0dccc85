package mcpbridge

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// Sizes are those of results. An encoded answer takes about four times as much memory.
const (
	// smallAnswer needs no room.
	smallAnswer = 16 << 10
	// roomSize is for the answers that are being encoded or written. A batch takes all of it.
	roomSize = 12 << 20
	// maxWaiting may wait for room while the client reads, and maxWaitingUnread once it has stopped.
	maxWaiting       = 512 << 20
	maxWaitingUnread = 64 << 20

	// A client has stopped reading if it takes longer than stallTime over writeChunk bytes.
	stallTime  = time.Second
	writeChunk = 64 << 10
)

var (
	errUnread     = errors.New("over 64 MiB of answers are waiting for the client to read them")
	errLargeBatch = errors.New("the answers of one batch may hold 12 MiB: send large calls one by one")
)

// backlog bounds the memory of the answers that a client on stdio has yet to
// read. A large result waits for room before it is encoded, and leaves once it is written.
type backlog struct {
	out     *watchedWriter
	room    *semaphore.Weighted
	waiting atomic.Int64
}

// seat is the room of one answer, or of one batch's answers.
type seat struct {
	isBatch bool

	mu         sync.Mutex
	held, used int64
}

// enter blocks until there is room for size more bytes.
func (b *backlog) enter(ctx context.Context, s *seat, size int64) error {
	if size <= smallAnswer {
		return nil
	}
	if b.waiting.Add(size) > maxWaiting {
		b.waiting.Add(-size)
		return errUnread
	}
	needed := min(size, roomSize)
	if s.isBatch {
		needed = roomSize
	}
	for !s.take(ctx, b.room, needed) {
		if ctx.Err() != nil {
			b.waiting.Add(-size)
			return ctx.Err()
		}
		// The swap makes sure that no more results are dropped than must be.
		if waiting := b.waiting.Load(); waiting > maxWaitingUnread && b.out.stalledFor() > stallTime && b.waiting.CompareAndSwap(waiting, waiting-size) {
			return errUnread
		}
	}
	b.waiting.Add(-size)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isBatch && s.used+size > roomSize {
		return errLargeBatch
	}
	s.used += size
	return nil
}

// take waits only a little, so that its caller can see whether the client still reads.
func (s *seat) take(ctx context.Context, room *semaphore.Weighted, size int64) bool {
	ctx, cancel := context.WithTimeout(ctx, stallTime/4)
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held == 0 && (room.TryAcquire(size) || room.Acquire(ctx, size) == nil) {
		s.held = size
	}
	return s.held > 0
}

// leave gives a seat's room back, once its answers are written.
func (b *backlog) leave(s *seat) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held > 0 {
		b.room.Release(s.held)
	}
}

// watchedWriter writes in pieces, to tell a client that reads slowly from one that has stopped. One goroutine writes at a time.
type watchedWriter struct {
	to    io.Writer
	since atomic.Int64 // when the write under way began, or 0
}

func (w *watchedWriter) Write(data []byte) (written int, err error) {
	defer w.since.Store(0)
	for written < len(data) && err == nil {
		w.since.Store(time.Now().UnixNano())
		var n int
		n, err = w.to.Write(data[written:min(written+writeChunk, len(data))])
		written += n
	}
	return written, err
}

func (w *watchedWriter) stalledFor() time.Duration {
	since := w.since.Load()
	if since == 0 {
		return 0
	}
	return time.Since(time.Unix(0, since))
}

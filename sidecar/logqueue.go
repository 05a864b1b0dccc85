package main

import (
	"io"
	"sync"
	"time"
)

const (
	maxQueuedLog = 1 << 20
	// flushTimeout is how long an exit waits for a reader of the log.
	flushTimeout = time.Second
)

// logQueue is a writer that never blocks, so that a parent which does not read our
// standard error cannot stop calls. Each write is one entry, and is kept or dropped whole.
type logQueue struct {
	out io.Writer
	// onLoss is told how many entries were dropped, once there is room again.
	onLoss func(entries int)

	mu      sync.Mutex
	queued  []byte
	dropped int
	// drained is nil while nothing is being written, and is closed when that is so again.
	drained chan struct{}
}

func (q *logQueue) Write(entry []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.queued) > maxQueuedLog {
		q.dropped++
		return len(entry), nil
	}
	q.queued = append(q.queued, entry...)
	if q.drained == nil {
		q.drained = make(chan struct{})
		go q.drain()
	}
	return len(entry), nil
}

func (q *logQueue) drain() {
	for {
		q.mu.Lock()
		batch, dropped := q.queued, q.dropped
		q.queued, q.dropped = nil, 0
		if len(batch) == 0 {
			close(q.drained)
			q.drained = nil
			q.mu.Unlock()
			return
		}
		q.mu.Unlock()
		if dropped > 0 {
			q.onLoss(dropped)
		}
		_, _ = q.out.Write(batch) // there is nowhere to report a failure
	}
}

// flush blocks until the queue is written, or for flushTimeout.
func (q *logQueue) flush() {
	q.mu.Lock()
	drained := q.drained
	q.mu.Unlock()
	if drained != nil {
		select {
		case <-drained:
		case <-time.After(flushTimeout):
		}
	}
}

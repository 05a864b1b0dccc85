package loader

import (
	"context"
	"runtime"
	"sync"
	"time"
)

// slots bound how many plugins load at once, so that each has a core for its
// load timeout. A slow load gives up its core after a moment, and goes on: one
// that hangs must not hold back the rest.
type slots struct{ fast, all chan struct{} }

const slowLoad = 300 * time.Millisecond

func newSlots() *slots {
	cores := runtime.NumCPU()
	return &slots{fast: make(chan struct{}, cores), all: make(chan struct{}, 4*cores+4)}
}

func (s *slots) acquire(ctx context.Context) (release func(), err error) {
	select {
	case s.all <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	s.fast <- struct{}{} // a place opens within slowLoad
	yield := sync.OnceFunc(func() { <-s.fast })
	slow := time.AfterFunc(slowLoad, yield)
	return func() {
		slow.Stop()
		yield()
		<-s.all
	}, nil
}

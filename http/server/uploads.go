package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// A body up to smallBody never waits. Larger ones share uploadBudget, of which one bridge token gets bridgeBudget.
	smallBody    = 64 << 10
	uploadBudget = 64 << 20
	bridgeBudget = 20 << 20
	uploadWait   = 30 * time.Second
	// A body of which nothing comes for this many stallTimes loses its share, if another waits for one.
	silentLooks = 4
)

var (
	errBusy   = errors.New("the sidecar holds 64 MiB of large requests already; try again in a moment")
	errSilent = errors.New("nothing of it came for 2 seconds, while other large requests waited")
)

// uploads bounds the bytes of the requests under way. A large body waits for its share before any of it is read.
type uploads struct {
	all     *semaphore.Weighted
	bridges sync.Map // who → *semaphore.Weighted
	waiting atomic.Int32
}

func newUploads() *uploads { return &uploads{all: semaphore.NewWeighted(uploadBudget)} }

// meter holds a request's body to the budget. release must follow when the request has been answered.
func (u *uploads) meter(w http.ResponseWriter, r *http.Request, caller credential) (release func()) {
	if r.ContentLength >= 0 && r.ContentLength <= smallBody {
		return func() {}
	}
	body := &meteredBody{ReadCloser: r.Body, uploads: u, w: w, ctx: r.Context(), size: r.ContentLength, budgets: []*semaphore.Weighted{u.all}}
	if body.size < 0 {
		body.size, body.free = maxBody, smallBody
	}
	body.size = min(body.size, uploadBudget)
	if caller.bridgeOnly {
		own, _ := u.bridges.LoadOrStore(caller.who, semaphore.NewWeighted(bridgeBudget))
		body.size, body.budgets = min(body.size, bridgeBudget), []*semaphore.Weighted{own.(*semaphore.Weighted), u.all}
	}
	r.Body = body
	return func() {
		r.Body = body.ReadCloser // net/http decides by its type whether the connection can be used again
		body.release()
	}
}

// take blocks until a budget has room.
func (u *uploads) take(ctx context.Context, budget *semaphore.Weighted, size int64) error {
	if budget.TryAcquire(size) {
		return nil
	}
	u.waiting.Add(1)
	defer u.waiting.Add(-1)
	return budget.Acquire(ctx, size)
}

// meteredBody takes its share at the first read, or, if its length is unknown, once it has proved to be large.
type meteredBody struct {
	io.ReadCloser
	uploads    *uploads
	w          http.ResponseWriter
	ctx        context.Context
	size, free int64
	budgets    []*semaphore.Weighted
	head       []byte // what peekBody took

	mu       sync.Mutex
	held     int // how many of budgets
	released bool
}

func (b *meteredBody) Read(into []byte) (int, error) {
	if b.free <= 0 {
		if err := b.acquire(); err != nil {
			return 0, err
		}
	}
	if len(b.head) > 0 {
		n := copy(into, b.head)
		b.head = b.head[n:]
		return n, nil
	}
	if b.free <= 0 {
		return b.readWatched(into)
	}
	n, err := b.ReadCloser.Read(into)
	b.free -= int64(n)
	return n, err
}

// readWatched keeps a client that has stopped sending from holding up the others.
func (b *meteredBody) readWatched(into []byte) (int, error) {
	var timer *time.Timer
	looks, reading, cut := 0, true, false
	b.mu.Lock()
	// Counting looks, not time, leaves out a pause of this process.
	timer = time.AfterFunc(stallTime, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if !reading || b.released {
			return
		}
		if looks++; looks < silentLooks || b.uploads.waiting.Load() == 0 {
			timer.Reset(stallTime)
			return
		}
		cut = http.NewResponseController(b.w).SetReadDeadline(time.Now()) == nil
	})
	b.mu.Unlock()
	n, err := b.ReadCloser.Read(into)
	b.mu.Lock()
	defer b.mu.Unlock()
	reading = false
	if timer.Stop(); cut {
		return 0, errSilent
	}
	return n, err
}

func (b *meteredBody) acquire() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.held == len(b.budgets) || b.released {
		return nil
	}
	ctx, cancel := context.WithTimeout(b.ctx, uploadWait)
	defer cancel()
	for ; b.held < len(b.budgets); b.held++ {
		if b.uploads.take(ctx, b.budgets[b.held], b.size) != nil {
			return errBusy
		}
	}
	// The wait was not the client's doing.
	_ = http.NewResponseController(b.w).SetReadDeadline(time.Now().Add(readTimeout))
	return nil
}

func (b *meteredBody) release() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, budget := range b.budgets[:b.held] {
		budget.Release(b.size)
	}
	b.held, b.released = 0, true
}

// awaitShare blocks until a body of known length may be read, so that nothing is allocated for it before.
func awaitShare(r *http.Request) error {
	if body, ok := r.Body.(*meteredBody); ok {
		return body.acquire()
	}
	return nil
}

// peekBody returns the start of a large body, which stays to be read and takes no share yet. It is nil for a small one.
func peekBody(r *http.Request, size int) []byte {
	body, ok := r.Body.(*meteredBody)
	if !ok || r.ContentLength < 0 || r.ContentLength > maxBody {
		return nil
	}
	head := make([]byte, size)
	n, _ := io.ReadFull(body.ReadCloser, head) // an error comes again when the rest is read
	body.head = head[:n]
	return body.head
}

// discardBody reads a body without holding it, so that its client gets to see the answer.
func discardBody(r *http.Request) {
	if body, ok := r.Body.(*meteredBody); ok {
		_, _ = io.Copy(io.Discard, io.LimitReader(body.ReadCloser, maxBody))
	}
}

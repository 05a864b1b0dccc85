package access

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/brotli"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

const (
	acceptedEncodings = "gzip, deflate, br"
	maxEncodings      = 3
	// maxWhole keeps bodies that nobody has asked for out of the worker's memory.
	maxWhole = 32 << 10

	// A body is received before the plugin asks for it, so that an answer which
	// is read late, or never, does not keep one of the 8 places. These bound what that holds.
	maxBacklogBytes  = 64 << 20
	maxBacklogBodies = 1024
)

var chunks = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// backlog counts one plugin's bodies that have not been read to their end. Its lock guards them too.
type backlog struct {
	mu            sync.Mutex
	bytes, bodies int
	// taken is closed when bytes falls. It is nil while nothing waits for that.
	taken chan struct{}
}

// Body is a response's body, decompressed and masked. It must be closed.
type Body struct {
	backlog *backlog
	// lease is asked at each read, so that a revocation holds back what has already arrived.
	lease   context.Context
	abort   func()
	arrived chan struct{}
	ended   chan struct{}

	data []byte
	// err is io.EOF once all has arrived.
	err    error
	closed bool
}

// receive starts to read a reply's body, and gives the request's place back when that ends.
func (e *exchange) receive(reply reply) (*Body, error) {
	g, origin := e.gate, originOf(e.location)
	hasBody := e.method != http.MethodHead && reply.Body != http.NoBody
	if hasBody && reply.ContentLength > MaxBody {
		return nil, errBodyTooLarge(origin)
	}
	g.backlog.mu.Lock()
	defer g.backlog.mu.Unlock()
	if g.backlog.bodies >= maxBacklogBodies {
		return nil, refuse(OverLimit, "%d responses have not been read: read or cancel their bodies first", maxBacklogBodies)
	}
	g.backlog.bodies++
	b := &Body{backlog: &g.backlog, lease: reply.lease.ctx, abort: reply.release, arrived: make(chan struct{}, 1), ended: make(chan struct{})}
	go func() {
		err := io.EOF
		if hasBody {
			err = b.fill(reply, origin, e.masks)
		}
		if err != io.EOF { //nolint:errorlint // a wrapped one is a body cut short
			err = e.masks.error(g.world.Network.explain(reply.ctx, origin, err))
		}
		reply.discard()
		g.requests.Release(1)
		b.backlog.mu.Lock()
		defer b.backlog.mu.Unlock()
		b.err = err
		close(b.ended)
	}()
	return b, nil
}

func errBodyTooLarge(origin string) error {
	return refuse(OverLimit, "the response from %s is over the limit of %d MiB", origin, MaxBody>>20)
}

// fill returns io.EOF after the last byte.
func (b *Body) fill(reply reply, origin string, masks masks) error {
	// The bytes on the wire count too, because endless input can decompress to nothing.
	wire := &io.LimitedReader{R: reply.Body, N: 2 * MaxBody}
	source, err := decompressed(wire, reply.Header.Values("Content-Encoding"), origin, masks)
	chunk := chunks.Get().(*[32 << 10]byte)
	defer chunks.Put(chunk)
	masked := masks.stream()
	for size := 0; err == nil; {
		var n int
		n, err = source.Read(chunk[:])
		if size += n; size > MaxBody || wire.N == 0 {
			return errBodyTooLarge(origin)
		}
		// After a failure the held end stays back: it may be the first half of a secret.
		if !b.add(reply.ctx, masked.next(chunk[:n], err == io.EOF)) { //nolint:errorlint // readers return it bare
			return interrupted(reply.ctx)
		}
	}
	return err
}

func decompressed(body io.Reader, header []string, origin string, masks masks) (_ io.Reader, err error) {
	encodings := strings.FieldsFunc(strings.ToLower(strings.Join(header, ",")), func(r rune) bool { return r == ',' || r == ' ' })
	if len(encodings) > maxEncodings {
		return nil, failFetch(badResponse, "the response from %s is compressed more than %d times", origin, maxEncodings)
	}
	for _, encoding := range slices.Backward(encodings) {
		buffered := bufio.NewReader(body)
		start, err := buffered.Peek(1)
		if err != nil {
			return nil, err // io.EOF for an empty body, which is fine under any label
		}
		switch encoding {
		case "gzip", "x-gzip":
			body, err = gzip.NewReader(buffered)
		case "br":
			body = brotli.NewReader(buffered)
		case "deflate":
			if body = flate.NewReader(buffered); start[0]&0x0f == 8 { // servers send it with and without zlib's wrapper
				body, err = zlib.NewReader(buffered)
			}
		case "identity", "none", "utf-8", "utf8", "binary": // the last four are common mistakes
			body = buffered
		default:
			err = failFetch(badResponse, "the response from %s has the encoding %q, and only %s are known", origin, plaintext.Cut(masks.text(encoding), 40), acceptedEncodings)
		}
		if err != nil {
			return nil, err
		}
	}
	return body, nil
}

// add waits while the backlog is full. A body with nothing unread never waits, so whoever reads makes progress.
func (b *Body) add(ctx context.Context, data []byte) bool {
	l := b.backlog
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(data) > 0 && len(b.data) > 0 && l.bytes > maxBacklogBytes && ctx.Err() == nil {
		if l.taken == nil {
			l.taken = make(chan struct{})
		}
		taken := l.taken
		l.mu.Unlock()
		select {
		case <-taken:
		case <-ctx.Done():
		}
		l.mu.Lock()
	}
	if b.closed || ctx.Err() != nil {
		return false
	}
	b.data, l.bytes = append(b.data, data...), l.bytes+len(data)
	select {
	case b.arrived <- struct{}{}:
	default:
	}
	return true
}

// take empties the body. The caller holds the lock.
func (b *Body) take() []byte {
	data, l := b.data, b.backlog
	b.data, l.bytes = nil, l.bytes-len(data)
	if l.taken != nil {
		close(l.taken)
		l.taken = nil
	}
	return data
}

// Whole returns a small body if all of it arrives within patience, which saves the round trip of a Read.
func (b *Body) Whole(patience time.Duration) (data []byte, ok bool) {
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case <-b.ended:
	case <-timer.C:
		return nil, false
	}
	b.backlog.mu.Lock()
	defer b.backlog.mu.Unlock()
	if !errors.Is(b.err, io.EOF) || len(b.data) > maxWhole {
		return nil, false
	}
	return b.take(), true
}

// Read blocks until there is more, and returns all that has arrived. The last part comes with io.EOF.
func (b *Body) Read(ctx context.Context) ([]byte, error) {
	for {
		b.backlog.mu.Lock()
		data, err := b.take(), b.err
		b.backlog.mu.Unlock()
		switch {
		case b.lease.Err() != nil:
			return nil, errWithdrawn
		case len(data) > 0 && !errors.Is(err, io.EOF):
			return data, nil
		case err != nil:
			return data, err
		}
		select {
		case <-b.arrived:
		case <-b.ended:
		case <-ctx.Done():
			return nil, interrupted(ctx)
		}
	}
}

// Close drops the body, and stops it if it is still arriving. A second call is safe.
func (b *Body) Close() {
	b.abort()
	b.backlog.mu.Lock()
	defer b.backlog.mu.Unlock()
	if !b.closed {
		b.closed = true
		b.backlog.bodies--
		b.take()
	}
}

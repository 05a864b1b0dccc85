package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// quietPeriod without a request shows that nobody is about to use an open connection.
	quietPeriod = 300 * time.Millisecond
	drainPoll   = 5 * time.Millisecond
)

// drain stops without failing a call. Shutdown alone would close connections
// that a proxy is just writing to, and a proxy does not repeat a POST that it
// has sent. So it comes last, when each client has been told to leave or is silent.
func (s *Server) drain(web *http.Server, open *connections) {
	s.draining.Store(true)
	time.Sleep(s.config.DrainDelay)

	timeout := s.drainTimeout()
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	finishHandshakes(ctx, s.listener)
	_ = s.listener.Close()
	s.stop()
	open.awaitQuiet(ctx)
	if errors.Is(web.Shutdown(ctx), context.DeadlineExceeded) || s.transcripts.Wait(ctx) != nil {
		s.config.Logger.Warn(fmt.Sprintf("Requests still open after %s were cut off", timeout))
	}
}

func (s *Server) drainTimeout() time.Duration {
	longestCall := 30 * time.Second
	if s.config.Extensions != nil {
		longestCall = s.config.Extensions.LongestCall()
	}
	return cmp.Or(s.config.DrainTimeout, longestCall+5*time.Second)
}

// lastOnConnection tells the clients of a draining server not to send more.
func (s *Server) lastOnConnection(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.draining.Load() {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}

// connections follows a server's connections, with no lock on a request's path.
type connections struct {
	count, changes atomic.Int64
	unused         sync.Map // of net.Conn that have not carried a request
}

func (c *connections) track(conn net.Conn, state http.ConnState) {
	c.changes.Add(1)
	switch state {
	case http.StateNew:
		c.count.Add(1)
		c.unused.Store(conn, nil)
	case http.StateActive:
		c.unused.Delete(conn)
	case http.StateClosed, http.StateHijacked:
		c.count.Add(-1)
		c.unused.Delete(conn)
	}
}

// awaitQuiet returns when every connection is closed, or none has stirred for the quiet period.
func (c *connections) awaitQuiet(ctx context.Context) {
	// Counting polls, not time, leaves out the moments in which this process did not run.
	for seen, quiet := c.changes.Load(), time.Duration(0); quiet < quietPeriod && ctx.Err() == nil; quiet += drainPoll {
		time.Sleep(drainPoll)
		if c.count.Load() == 0 {
			return
		}
		if now := c.changes.Load(); now != seen {
			seen, quiet = now, 0
		}
	}
	// Browsers open spare connections, for which Shutdown would wait five seconds.
	for conn := range c.unused.Range {
		_ = conn.(net.Conn).Close()
	}
}

package server

import (
	"errors"
	"io"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/pluginhost/pluginhost/internal/spin"
)

const (
	// writeTimeout bounds each write to a client.
	writeTimeout = time.Minute
	// A client that takes nothing for stallTime loses its answer if such answers hold more than stalledBudget together.
	stallTime     = 500 * time.Millisecond
	stalledBudget = 16 << 20
)

// guardedListener keeps clients that do not read from holding the host's memory, on every route.
type guardedListener struct {
	*net.TCPListener
	stalled      atomic.Int64
	lastAnswered atomic.Pointer[guardedConn]
}

func (l *guardedListener) Accept() (net.Conn, error) {
	conn, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	c := &guardedConn{Conn: conn, listener: l}
	c.requests = spin.NewReader(conn, func() bool { return c.alone.Swap(false) })
	return c, nil
}

// guardedConn hides the TCPConn's ReadFrom, which would write with no deadline.
type guardedConn struct {
	net.Conn
	listener *guardedListener
	// deadline is the one that is set. Setting it for every write would cost more than looking at the clock.
	deadline time.Time
	// requests polls for the next request of a client that is alone: one that got the last two answers.
	requests io.Reader
	alone    atomic.Bool
}

// CloseWrite lets net/http end a connection without resetting it.
func (c *guardedConn) CloseWrite() error { return c.Conn.(*net.TCPConn).CloseWrite() }

// SetWriteDeadline does nothing, since Write keeps its own and net/http clears it after each request.
func (c *guardedConn) SetWriteDeadline(time.Time) error { return nil }

func (c *guardedConn) Read(into []byte) (int, error) {
	if len(into) == 1 {
		return c.Conn.Read(into) // net/http watches for a hang-up while a handler runs
	}
	return c.requests.Read(into)
}

func (c *guardedConn) Write(data []byte) (written int, err error) {
	c.alone.Store(c.listener.lastAnswered.Swap(c) == c)
	began := time.Now()
	for now, counted := began, false; ; now = time.Now() {
		if c.deadline.Sub(now) < stallTime/2 {
			c.deadline = now.Add(stallTime)
			_ = c.Conn.SetWriteDeadline(c.deadline) // the write reports a closed connection
		}
		n, err := c.Conn.Write(data[written:])
		if written += n; !errors.Is(err, os.ErrDeadlineExceeded) {
			return written, err
		}
		if counted && n == 0 && c.listener.stalled.Load() > stalledBudget || time.Since(began) > writeTimeout {
			_ = c.Conn.(*net.TCPConn).SetLinger(0) // so that the kernel lets go of its part too
			return written, err
		}
		if !counted {
			counted = true
			c.listener.stalled.Add(int64(len(data)))
			defer c.listener.stalled.Add(-int64(len(data)))
		}
	}
}

package worker

import (
	"bufio"
	"io"
	"os"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// link is the worker's end of the pipes. It is safe for concurrent use.
type link struct {
	sending sync.Mutex
	output  wire.Pipe
	file    *os.File // the same pipe
	buffer  []byte

	mu      sync.Mutex
	queue   []*call
	arrived chan struct{}

	replies chan wire.Frame
}

// call is the owner of all the JavaScript that runs for it.
type call struct {
	wire.Call
	id        uint32
	cancelled bool // guarded by link.mu, and read once the call has left the queue
	answered  bool
}

func newLink(output *os.File) *link {
	return &link{output: wire.NewPipe(output), file: output, arrived: make(chan struct{}, 1), replies: make(chan wire.Frame, 1)}
}

// receive never waits for JavaScript, so the process ends with the host whatever it is doing.
func (l *link) receive(input *bufio.Reader) {
	for {
		frame, err := wire.Read(input, wire.MaxFrame)
		if err != nil {
			os.Exit(0)
		}
		switch frame.Kind {
		case wire.KindCall:
			l.enqueue(frame)
		case wire.KindCancel:
			l.cancel(frame.ID)
		case wire.KindPing:
			l.send(wire.KindPong, 0)
		default:
			l.replies <- frame
		}
	}
}

func (l *link) enqueue(frame wire.Frame) {
	parsed, err := wire.ParseCall(frame.Payload)
	if err != nil {
		os.Exit(1)
	}
	now := time.Now()
	parsed.Deadline = now.Add(parsed.Deadline.Sub(now)) // monotonic from here on
	l.mu.Lock()
	l.queue = append(l.queue, &call{Call: parsed, id: frame.ID})
	l.mu.Unlock()
	select {
	case l.arrived <- struct{}{}:
	default:
	}
}

func (l *link) cancel(id uint32) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, queued := range l.queue {
		queued.cancelled = queued.cancelled || queued.id == id
	}
}

// next takes the oldest call, or returns nil.
func (l *link) next() *call {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) == 0 {
		return nil
	}
	oldest := l.queue[0]
	l.queue[0], l.queue = nil, l.queue[1:]
	return oldest
}

func (l *link) send(kind wire.Kind, id uint32, payload ...[]byte) {
	l.sending.Lock()
	defer l.sending.Unlock()
	l.write(l.output, kind, id, payload...)
}

// sendAwake goes through an ordinary system call, because that wakes the
// runtime's monitor thread. Only it can interrupt JavaScript for the watchdog,
// and while the watchdog ticks it sleeps no longer than to the next tick.
func (l *link) sendAwake() {
	l.sending.Lock()
	defer l.sending.Unlock()
	l.write(l.file, wire.KindAwake, 0)
}

// die sends last words. No frame can follow them.
func (l *link) die(kind wire.Kind, id func() uint32) {
	l.sending.Lock()
	l.write(l.output, kind, id())
	os.Exit(1)
}

func (l *link) write(to io.Writer, kind wire.Kind, id uint32, payload ...[]byte) {
	l.buffer = wire.Append(wire.Reuse(l.buffer), kind, id, payload...)
	if _, err := to.Write(l.buffer); err != nil {
		os.Exit(0)
	}
}

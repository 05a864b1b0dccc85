package worker

import (
	"bufio"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/internal/spin"
	"github.com/pluginhost/pluginhost/workerhost/internal/carrier"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// link is the worker's end of the pipes. It is safe for concurrent use.
type link struct {
	sending sync.Mutex
	output  carrier.Pipe
	outbox  carrier.Outbox
	file    *os.File // the same pipe
	buffer  []byte

	// receiving is held while a frame is handled, and guards inbox. That is open while the event loop is awake.
	receiving sync.Mutex
	inbox     carrier.Inbox
	arrivals  spin.Poller

	mu    sync.Mutex
	queue []*call
	// begun are the calls that have left the queue and are not answered.
	begun map[uint32]*call
	// notices are the cancellations of begun calls and the answers to requests, which the event loop has yet to see.
	notices []wire.Frame
	arrived chan struct{}
}

func newLink(output *os.File) *link {
	l := &link{output: carrier.NewPipe(output), file: output, begun: map[uint32]*call{}, arrived: make(chan struct{}, 1)}
	l.inbox, l.outbox = carrier.Inherited()
	return l
}

// receive never waits for JavaScript, so the process ends with the host whatever it is doing.
func (l *link) receive(input *bufio.Reader) {
	l.receiving.Lock()
	l.inbox.Handled() // the setup
	l.receiving.Unlock()
	for {
		frame, err := wire.Read(input, wire.MaxFrame)
		if err != nil {
			os.Exit(0)
		}
		l.receiving.Lock()
		l.handleMail(l.inbox.Take())
		l.handle(frame)
		l.inbox.Handled()
		l.receiving.Unlock()
	}
}

func (l *link) handle(frame wire.Frame) {
	switch frame.Kind {
	case wire.KindCall:
		l.enqueue(frame)
	case wire.KindCancel:
		l.cancel(frame)
	default:
		l.notify(frame)
	}
}

func (l *link) handleMail(mail []byte) {
	for len(mail) > 0 {
		frame, rest, err := wire.Split(mail)
		if err != nil {
			os.Exit(1)
		}
		l.handle(frame)
		mail = rest
	}
}

// collect handles the mail that has come, and reports whether more must first come by the pipe.
func (l *link) collect() (pipeHasMore bool) {
	l.receiving.Lock()
	defer l.receiving.Unlock()
	l.handleMail(l.inbox.Take())
	return l.inbox.PipeHasMore()
}

// await blocks until a frame may have come, or the alarm rings. It polls first, while frames have been coming soon.
func (l *link) await(alarm <-chan time.Time) {
	began := time.Now()
	if l.arrivals.Pays() {
		spin.Until(began, func() bool { return l.collect() || len(l.arrived) > 0 })
	}
	if len(l.arrived) == 0 {
		l.receiving.Lock()
		l.handleMail(l.inbox.Close())
		l.receiving.Unlock()
	}
	select {
	case <-l.arrived:
		l.arrivals.Waited(time.Since(began))
	case <-alarm:
		l.arrivals.Waited(time.Hour)
	}
	l.receiving.Lock()
	l.inbox.Open()
	l.receiving.Unlock()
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
	l.wake()
}

func (l *link) notify(frame wire.Frame) {
	l.mu.Lock()
	l.notices = append(l.notices, frame)
	l.mu.Unlock()
	l.wake()
}

func (l *link) wake() {
	select {
	case l.arrived <- struct{}{}:
	default:
	}
}

// cancel answers a call that has not begun. One that has sees its signal abort, even in a synchronous loop.
func (l *link) cancel(frame wire.Frame) {
	reason, why := wire.Expired, wire.Abort(frame.Payload[0])
	if why == wire.TakeBack {
		reason = wire.TakenBack
	}
	l.mu.Lock()
	if i := slices.IndexFunc(l.queue, func(c *call) bool { return c.id == frame.ID }); i >= 0 {
		l.queue = slices.Delete(l.queue, i, i+1)
		l.mu.Unlock()
		l.send(wire.KindFailure, frame.ID, wire.Encode(wire.Failure{Reason: reason, Unstarted: true}))
		return
	}
	c := l.begun[frame.ID]
	l.mu.Unlock()
	if c != nil && why != wire.TakeBack {
		c.abort.Store(uint32(why))
		l.notify(frame)
	}
}

// next takes the oldest call, or returns nil.
func (l *link) next() *call {
	l.collect()
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) == 0 {
		return nil
	}
	oldest := l.queue[0]
	l.queue[0], l.queue = nil, l.queue[1:]
	l.begun[oldest.id] = oldest
	return oldest
}

// unanswered finds a call that has begun, or returns nil.
func (l *link) unanswered(id uint32) *call {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.begun[id]
}

func (l *link) forget(c *call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.begun, c.id)
}

// takeNotice takes the oldest notice that is wanted.
func (l *link) takeNotice(wanted func(wire.Frame) bool) (notice wire.Frame, found bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.notices, wanted)
	if i < 0 {
		return notice, false
	}
	notice = l.notices[i]
	l.notices = slices.Delete(l.notices, i, i+1)
	return notice, true
}

func (l *link) send(kind wire.Kind, id uint32, payload ...[]byte) {
	l.sending.Lock()
	defer l.sending.Unlock()
	l.buffer = wire.Append(l.buffer, kind, id, payload...)
	if l.outbox.Put(l.buffer) {
		l.buffer = l.buffer[:0]
	} else {
		l.flush(l.output)
	}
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

func (l *link) write(to io.Writer, kind wire.Kind, id uint32) {
	l.outbox.Piped()
	l.buffer = wire.Append(l.buffer, kind, id)
	l.flush(to)
}

func (l *link) flush(to io.Writer) {
	if _, err := to.Write(l.buffer); err != nil {
		os.Exit(0)
	}
	l.buffer = wire.Reuse(l.buffer)
}

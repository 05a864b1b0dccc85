package mcpbridge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"golang.org/x/sync/semaphore"
)

// A client may have this many requests unanswered, of this size together.
const (
	maxOwed      = 1024
	maxOwedBytes = 2 * maxMessage
)

var (
	errCrowded  = errors.New("too many requests are under way: wait for their answers, and send this one again")
	errIDInUse  = errors.New("a request under way has the same id")
	errDraining = errors.New("the sidecar is shutting down")
)

// outbox writes the stdio transport's lines, and knows which answers it still owes.
type outbox struct {
	writing chan struct{} // holds a value during a write
	written []byte        // the buffer of the last write, which writing guards
	out     watchedWriter
	backlog backlog

	drained chan struct{} // closed once nothing more will be written
	finish  func()

	answered chan struct{} // signals that an answer has been written

	mu       sync.Mutex
	owed     map[jsonrpc.ID]*call
	gathered []byte // small lines that wait for a write
	// unsent and unsentBytes count a request until its answer is written, a little longer than owed does.
	unsent, unsentBytes int
	crowded             bool // waiting for room has been in vain, and no answer has gone out since
	draining            bool
	failure             error
}

// call is a request that is owed an answer, and its link to the client.
type call struct {
	*outbox
	size      int
	seat      seat
	batch     *batch
	cancelled bool
	// toldOfCancel is set once the SDK has been given the client's cancellation.
	toldOfCancel bool
	// cancel is set for a call that the SDK does not know of. Only the reader changes it.
	cancel context.CancelFunc
}

func (*call) canSend() bool            { return true }
func (*call) keepAlive()               {}
func (c *call) ended() <-chan struct{} { return c.drained }

func (c *call) makeRoom(ctx context.Context, size int) error {
	if c.batch != nil {
		return c.backlog.enter(ctx, &c.batch.seat, int64(size))
	}
	return c.backlog.enter(ctx, &c.seat, int64(size))
}

// batch gathers the answers that go out as one array.
type batch struct {
	unanswered int
	answers    [][]byte
	seat       seat
}

func newOutbox(out io.Writer) *outbox {
	drained := make(chan struct{})
	o := &outbox{
		writing: make(chan struct{}, 1), out: watchedWriter{to: out}, owed: map[jsonrpc.ID]*call{},
		answered: make(chan struct{}, 1), drained: drained, finish: sync.OnceFunc(func() { close(drained) }),
	}
	o.backlog.out, o.backlog.room = &o.out, semaphore.NewWeighted(roomSize)
	return o
}

// awaitRoom holds a flood back while answers go out. If none does for a while,
// it refuses, so that a cancellation or an approval further on is still read.
func (o *outbox) awaitRoom(size int) error {
	for {
		o.mu.Lock()
		room, crowded := o.unsent < maxOwed && o.unsentBytes+size <= maxOwedBytes, o.crowded
		unsent := o.unsent
		o.mu.Unlock()
		switch {
		case room:
			return nil
		case crowded:
			return errCrowded
		}
		select {
		case <-o.answered:
		case <-o.drained:
			return errDraining
		case <-time.After(2 * stallTime):
			// An answer that waits for the client to read it will make room, so nothing is refused then.
			o.mu.Lock()
			o.crowded = o.unsent == unsent && len(o.owed) == unsent
			o.mu.Unlock()
		}
	}
}

// expect notes that a call is owed an answer.
func (o *outbox) expect(id jsonrpc.ID, size int, group *batch) (*call, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if _, taken := o.owed[id]; taken {
		return nil, errIDInUse
	}
	if o.draining {
		return nil, errDraining
	}
	owed := &call{outbox: o, size: size, batch: group}
	o.owed[id] = owed
	o.unsent++
	o.unsentBytes += size
	if group != nil {
		group.unanswered++
	}
	return owed, nil
}

// owing counts the requests whose answers are not yet written.
func (o *outbox) owing() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.unsent
}

// cancelDirectCalls ends the calls that the SDK does not know of. Only the reader calls it.
func (o *outbox) cancelDirectCalls() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, owed := range o.owed {
		if owed.cancel != nil {
			owed.cancelled = true // nobody wants the answer any more
			owed.cancel()
		}
	}
}

// DropResponse is how the SDK says that the client cancelled a call, and wants no answer.
func (o *outbox) DropResponse(id jsonrpc.ID) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if owed, ok := o.owed[id]; ok {
		owed.cancelled = true
	}
}

func (o *outbox) lookup(id jsonrpc.ID) *call {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.owed[id]
}

func (o *outbox) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := encode(message)
	if response, ok := message.(*jsonrpc.Response); ok {
		o.answer(response.ID, line)
	} else {
		o.send(line)
	}
	return err
}

// answer blocks until the line is written, unless its request is in a batch or was cancelled.
func (o *outbox) answer(id jsonrpc.ID, line []byte) {
	o.mu.Lock()
	answered := o.owed[id]
	delete(o.owed, id)
	o.mu.Unlock()
	if answered == nil {
		return
	}
	if answered.cancelled {
		line = nil
	}
	if answered.batch != nil {
		o.settle(answered.batch, line)
	} else {
		o.send(line)
		o.backlog.leave(&answered.seat)
	}

	o.mu.Lock()
	defer o.mu.Unlock()
	select {
	case o.answered <- struct{}{}:
	default:
	}
	o.unsentBytes, o.crowded = o.unsentBytes-answered.size, false
	if o.unsent--; o.unsent == 0 && o.draining {
		o.finish()
	}
}

// settle adds an answer, or none, to a batch. After the last it writes the batch's line.
func (o *outbox) settle(group *batch, answer []byte) {
	o.mu.Lock()
	if answer != nil {
		group.answers = append(group.answers, answer)
	}
	group.unanswered--
	complete := group.unanswered == 0
	o.mu.Unlock()
	if !complete {
		return
	}
	if len(group.answers) > 0 {
		o.send(slices.Concat([]byte("["), bytes.Join(group.answers, []byte(",")), []byte("]")))
	}
	o.backlog.leave(&group.seat)
}

// send blocks until a line is written, unless it is nil.
func (o *outbox) send(line []byte) {
	if line == nil {
		return
	}
	if len(line) > smallAnswer {
		o.writing <- struct{}{}
		defer func() { <-o.writing }()
		o.write(append(line, '\n'))
		return
	}
	o.mu.Lock()
	o.gathered = append(append(o.gathered, line...), '\n')
	crowd := len(o.owed) > 0
	o.mu.Unlock()
	if crowd {
		runtime.Gosched() // the other answers that are ready then share this write
	}
	o.writing <- struct{}{}
	defer func() { <-o.writing }()
	o.mu.Lock()
	o.gathered, o.written = o.written[:0], o.gathered
	o.mu.Unlock()
	o.write(o.written)
	if cap(o.written) > writeChunk {
		o.written = nil
	}
}

func (o *outbox) write(lines []byte) {
	if _, err := o.out.Write(lines); err != nil {
		o.fail(fmt.Errorf("cannot write to the MCP client: %w", err))
	}
}

// drain refuses new calls, and closes drained once the rest are answered.
func (o *outbox) drain() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.draining = true
	if o.unsent == 0 {
		o.finish()
	}
}

// awaitDrain blocks until nothing more will be written. Once stopped is closed, it gives up on a client that does not read.
func (o *outbox) awaitDrain(stopped <-chan struct{}) error {
	select {
	case <-o.drained:
	case <-stopped:
	}
	for tick := time.Tick(stallTime / 4); ; {
		select {
		case <-o.drained:
			return o.err()
		case <-tick:
			if o.out.stalledFor() > 2*stallTime {
				o.fail(errors.New("the MCP client has stopped reading, so its last answers were dropped"))
			}
		}
	}
}

func (o *outbox) fail(err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.failure = err
	o.finish()
}

func (o *outbox) err() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.failure
}

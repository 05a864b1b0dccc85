package mcpbridge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

var (
	errIDInUse  = errors.New("a request under way has the same id")
	errDraining = errors.New("the sidecar is shutting down")
)

// outbox writes the stdio transport's lines, and knows which answers it still owes.
type outbox struct {
	writing sync.Mutex
	out     io.Writer

	drained chan struct{} // closed once nothing more will be written
	finish  func()

	mu       sync.Mutex
	owed     map[jsonrpc.ID]call
	unsent   int // counts a call until its answer is written, a little longer than owed does
	draining bool
	failure  error
}

type call struct {
	batch     *batch
	cancelled bool
}

// batch gathers the answers that go out as one array.
type batch struct {
	unanswered int
	answers    [][]byte
}

func newOutbox(out io.Writer) *outbox {
	drained := make(chan struct{})
	return &outbox{out: out, owed: map[jsonrpc.ID]call{}, drained: drained, finish: sync.OnceFunc(func() { close(drained) })}
}

// expect notes that a call is owed an answer.
func (o *outbox) expect(id jsonrpc.ID, group *batch) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if _, taken := o.owed[id]; taken {
		return errIDInUse
	}
	if o.draining {
		return errDraining
	}
	o.owed[id] = call{batch: group}
	o.unsent++
	if group != nil {
		group.unanswered++
	}
	return nil
}

// DropResponse is how the SDK says that the client cancelled a call, and wants no answer.
func (o *outbox) DropResponse(id jsonrpc.ID) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if owed, ok := o.owed[id]; ok {
		o.owed[id] = call{batch: owed.batch, cancelled: true}
	}
}

func (o *outbox) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := encode(message)
	response, ok := message.(*jsonrpc.Response)
	if !ok {
		o.send(line)
		return err
	}
	o.mu.Lock()
	answered := o.owed[response.ID]
	delete(o.owed, response.ID)
	o.mu.Unlock()
	if answered.cancelled {
		line = nil
	}
	if answered.batch != nil {
		line = o.settle(answered.batch, line)
	}
	o.send(line)

	o.mu.Lock()
	defer o.mu.Unlock()
	if o.unsent--; o.unsent == 0 && o.draining {
		o.finish()
	}
	return err
}

// settle adds an answer, or none, to a batch. After the last it returns the batch's line.
func (o *outbox) settle(group *batch, answer []byte) []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	if answer != nil {
		group.answers = append(group.answers, answer)
	}
	if group.unanswered--; group.unanswered > 0 || len(group.answers) == 0 {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(group.answers, []byte(",")), []byte("]"))
}

// send writes a line, unless it is nil.
func (o *outbox) send(line []byte) {
	if line == nil {
		return
	}
	o.writing.Lock()
	defer o.writing.Unlock()
	if _, err := o.out.Write(append(line, '\n')); err != nil {
		o.fail(fmt.Errorf("cannot write to the MCP client: %w", err))
	}
}

// drain refuses new calls, and closes drained once the rest are answered.
func (o *outbox) drain() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.draining = true; o.unsent == 0 {
		o.finish()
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

// encode is jsonrpc.EncodeMessage, without a second scan of a result that the SDK has just encoded.
func encode(message jsonrpc.Message) ([]byte, error) {
	response, ok := message.(*jsonrpc.Response)
	if !ok || response.Error != nil {
		return jsonrpc.EncodeMessage(message)
	}
	line := append(make([]byte, 0, len(response.Result)+96), `{"jsonrpc":"2.0","id":`...)
	switch id := response.ID.Raw().(type) {
	case int64:
		line = strconv.AppendInt(line, id, 10)
	case string:
		line, _ = jsontext.AppendQuote(line, id) // it fails only to say that it replaced invalid UTF-8
	}
	return append(append(append(line, `,"result":`...), response.Result...), '}'), nil
}

// refusal is the answer to a message that never reaches the SDK. A nil id is null.
func refusal(id any, code int64, reason error) []byte {
	line, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: reason.Error()}})
	return line
}

// leadingID finds the id of a broken message if it comes before the damage, so
// that the client need not wait for an answer in vain.
func leadingID(data []byte) any {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	if open, err := decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return nil
	}
	for {
		name, err := decoder.ReadToken()
		if err != nil || name.Kind() != '"' {
			return nil
		}
		isID := name.String() == "id"
		value, err := decoder.ReadValue()
		if err != nil {
			return nil
		}
		if isID && (value.Kind() == '"' || value.Kind() == '0') {
			return json.RawMessage(value)
		}
	}
}

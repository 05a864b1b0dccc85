package mcpbridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// ServeStdio offers the read tools, and every tool of an add-on, to the client
// that started this process. It blocks until in or ctx ends and the calls under
// way are answered. They are cancelled instead when both have ended, or when
// nobody reads out any more. A read of in may outlast it.
func ServeStdio(ctx context.Context, tools *catalog.Catalog, version string, in io.Reader, out io.Writer) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	conn := &lineConn{in: bufio.NewReaderSize(in, 64<<10), outbox: newOutbox(out), inputEnded: stop, stopped: ctx.Done()}
	context.AfterFunc(running, conn.drain)
	session, err := newServer(running, tools, version, true).Connect(context.WithValue(context.WithoutCancel(ctx), whoKey{}, "stdio"), conn, nil)
	if err != nil {
		return err
	}
	go func() {
		_ = session.Wait() // conn holds the error
		conn.finish()
	}()
	<-conn.drained
	return conn.err()
}

// lineConn is MCP's stdio transport: one JSON-RPC message, or batch, a line.
// The SDK's own ends the session on the first bad line, and drops the calls
// under way when its input ends.
type lineConn struct {
	*outbox
	in         *bufio.Reader
	queue      []jsonrpc.Message // read, and not yet handed to the SDK
	inputEnded func()
	stopped    <-chan struct{}
}

func (c *lineConn) Connect(context.Context) (mcp.Connection, error) { return c, nil }
func (c *lineConn) SessionID() string                               { return "" }
func (c *lineConn) Close() error                                    { return nil }

// Read holds the end of the input back until every call is answered, because
// the SDK takes it as the order to cancel them.
func (c *lineConn) Read(context.Context) (jsonrpc.Message, error) {
	for len(c.queue) == 0 {
		line, err := c.readLine()
		switch {
		case errors.Is(err, errLineTooLong):
			c.send(refusal(leadingID(line), jsonrpc.CodeInvalidRequest, err))
		case len(line) > 0:
			c.accept(line)
		case err != nil:
			if !errors.Is(err, io.EOF) {
				c.fail(fmt.Errorf("cannot read from the MCP client: %w", err))
			}
			c.inputEnded()
			c.awaitAnswers()
			return nil, io.EOF
		}
	}
	message := c.queue[0]
	c.queue[0], c.queue = nil, c.queue[1:]
	return message, nil
}

// awaitAnswers waits as long as the answers are wanted. A script closes our
// input and reads on. A client that quits closes both ends, or follows with a signal.
func (c *lineConn) awaitAnswers() {
	for tick := time.Tick(100 * time.Millisecond); !readerGone(c.out); {
		select {
		case <-c.drained:
			return
		case <-c.stopped:
			return
		case <-tick:
		}
	}
}

var errLineTooLong = errors.New("the message is over the limit of 16 MiB")

// readLine returns the next line, trimmed, and valid until the next call. Of
// one that is too long, it returns the start.
func (c *lineConn) readLine() ([]byte, error) {
	line, err := c.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		long := bytes.NewBuffer(bytes.Clone(line))
		for errors.Is(err, bufio.ErrBufferFull) {
			if line, err = c.in.ReadSlice('\n'); long.Len() <= maxMessage {
				long.Write(line)
			}
		}
		if line = long.Bytes(); len(line) > maxMessage {
			return line, errLineTooLong
		}
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))), err
}

// accept queues a line's messages, and answers for those that are not valid.
func (c *lineConn) accept(line []byte) {
	var members []json.RawMessage
	if line[0] != '[' || json.Unmarshal(line, &members) != nil || len(members) == 0 {
		c.send(c.acceptMessage(line, nil))
		return
	}
	group := &batch{unanswered: 1} // held open until all its calls are counted
	for _, member := range members {
		if refused := c.acceptMessage(member, group); refused != nil {
			group.answers = append(group.answers, refused) // no lock: the SDK has none of its calls yet
		}
	}
	c.send(c.settle(group, nil))
}

func (c *lineConn) acceptMessage(data []byte, group *batch) (refused []byte) {
	// The SDK would ignore whatever follows the first value.
	if !jsontext.Value(data).IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) {
		return refusal(leadingID(data), jsonrpc.CodeParseError, errors.New("the line is not valid JSON: send one JSON-RPC message a line"))
	}
	message, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		return refusal(leadingID(data), jsonrpc.CodeInvalidRequest, fmt.Errorf("not a JSON-RPC 2.0 message: %s", plaintext.Cut(err.Error(), 200)))
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		if err := c.expect(request.ID, group); errors.Is(err, errIDInUse) {
			return refusal(nil, jsonrpc.CodeInvalidRequest, err) // the id would name the earlier call
		} else if err != nil {
			return refusal(request.ID.Raw(), jsonrpc.CodeInternalError, err)
		}
	}
	c.queue = append(c.queue, message)
	return nil
}

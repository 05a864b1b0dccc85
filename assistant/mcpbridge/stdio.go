package mcpbridge

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// StdioConfig configures ServeStdio.
type StdioConfig struct {
	Catalog *catalog.Catalog
	// Version is the sidecar's, as clients see it.
	Version string
	Tools   policy.Selection
	Writes  Writes
}

const stdioUser = "stdio"

// ServeStdio offers tools to the client that started this process. It blocks
// until in or ctx ends and the calls under way are answered. They are cancelled
// instead when both have ended, or when nobody reads out any more. A read of in may outlast it.
func ServeStdio(ctx context.Context, config StdioConfig, in io.Reader, out io.Writer) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	conn := &lineConn{in: bufio.NewReaderSize(in, 64<<10), outbox: newOutbox(out), inputEnded: stop, stopped: ctx.Done()}
	context.AfterFunc(running, conn.drain)
	user := client{Access: Access{Who: stdioUser, Tools: config.Tools, Writes: config.Writes}, startedUs: true}
	server := newBridge(running, config.Catalog, config.Version, &conn.questions, func(request mcp.Request) (client, bool) {
		owed := conn.lookup(request.GetID())
		return client{Access: user.Access, link: owed, startedUs: true}, owed != nil
	})
	server.announceChanges(user.caller(func() *mcp.ClientCapabilities {
		return &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{}} // it may yet turn out to ask
	}, nil))
	session, err := server.Connect(context.WithoutCancel(ctx), conn, nil)
	if err != nil {
		return err
	}
	go func() {
		_ = session.Wait() // conn holds the error
		conn.finish()
	}()
	return conn.awaitDrain(ctx.Done())
}

// lineConn is MCP's stdio transport: one JSON-RPC message, or batch, a line.
// The SDK's own ends the session on the first bad line, and drops the calls
// under way when its input ends.
type lineConn struct {
	*outbox
	in          *bufio.Reader
	queue       []jsonrpc.Message // read, and not yet handed to the SDK
	inputEnded  func()
	stopped     <-chan struct{}
	questions   questions
	initialized bool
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
		case errors.Is(err, errTooLong):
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
	for tick := time.Tick(100 * time.Millisecond); !readerGone(c.out.to); {
		select {
		case <-c.drained:
			return
		case <-c.stopped:
			return
		case <-tick:
		}
	}
}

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
			return line, errTooLong
		}
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))), err
}

// accept queues a line's messages, and answers for those that are not valid.
func (c *lineConn) accept(line []byte) {
	// The SDK would ignore whatever follows the first value.
	if !isJSON(line) {
		c.send(refusal(nil, jsonrpc.CodeParseError, errors.New("the line is not valid JSON: send one JSON-RPC message a line")))
		return
	}
	if line[0] != '[' {
		c.send(c.acceptMessage(line, nil))
		return
	}
	members, err := splitBatch(line)
	if len(members) == 0 {
		c.send(refusal(nil, jsonrpc.CodeInvalidRequest, cmp.Or(err, errors.New("the batch is empty"))))
		return
	}
	group := &batch{unanswered: 1, seat: seat{isBatch: true}} // held open until all its calls are counted
	for _, member := range members {
		if refused := c.acceptMessage(member, group); refused != nil {
			group.answers = append(group.answers, refused) // no lock: the SDK has none of its calls yet
		}
	}
	c.settle(group, nil)
}

func (c *lineConn) acceptMessage(data []byte, group *batch) (refused []byte) {
	message, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		return refusal(leadingID(data), jsonrpc.CodeInvalidRequest, fmt.Errorf("not a JSON-RPC 2.0 message: %s", plaintext.Cut(err.Error(), 200)))
	}
	request, ok := message.(*jsonrpc.Request)
	switch {
	case !ok:
		c.questions.answer(asker{who: stdioUser}, message.(*jsonrpc.Response))
		return nil
	case !request.IsCall():
		if !c.matters(request) {
			return nil
		}
	default:
		if err = c.awaitRoom(len(data)); err == nil {
			err = c.expect(request.ID, len(data), group)
		}
		if errors.Is(err, errIDInUse) {
			return refusal(nil, jsonrpc.CodeInvalidRequest, err) // the id would name the earlier call
		} else if err != nil {
			return refusal(request.ID.Raw(), jsonrpc.CodeInternalError, err)
		}
	}
	c.queue = append(c.queue, message)
	return nil
}

// matters lets through the notifications that change something. The SDK would queue a flood of the others without bound.
func (c *lineConn) matters(notification *jsonrpc.Request) (first bool) {
	switch notification.Method {
	case "notifications/initialized":
		first, c.initialized = !c.initialized, true
	case "notifications/cancelled":
		var params struct {
			ID jsontext.Value `json:"requestId"`
		}
		_ = json.Unmarshal(notification.Params, &params, anyText...) // then it names no request
		if owed := c.lookup(parseID(params.ID)); owed != nil {
			first, owed.toldOfCancel = !owed.toldOfCancel, true
		}
	}
	return first
}

// parseID reads an id just as the SDK reads that of a request. What is no id gives the zero ID.
func parseID(id jsontext.Value) jsonrpc.ID {
	message, _ := jsonrpc.DecodeMessage(slices.Concat([]byte(`{"jsonrpc":"2.0","method":"-","id":`), id, []byte(`}`)))
	if request, ok := message.(*jsonrpc.Request); ok {
		return request.ID
	}
	return jsonrpc.ID{}
}

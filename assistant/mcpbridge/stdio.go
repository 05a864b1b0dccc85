package mcpbridge

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/spin"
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
	user := client{Access: Access{Who: stdioUser, Tools: config.Tools, Writes: config.Writes}, startedUs: true}
	conn := &lineConn{outbox: newOutbox(out), access: user.Access, forSDK: make(chan jsonrpc.Message), inputEnded: stop, stopped: ctx.Done()}
	if source, ok := in.(pollable); ok && source.SetReadDeadline(time.Time{}) == nil {
		in = spin.NewReader(source, func() bool { return conn.owing() == 0 })
	}
	conn.in = bufio.NewReaderSize(in, 64<<10)
	context.AfterFunc(running, conn.drain)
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
	conn.bridge, conn.session = server, session
	go conn.readLines()
	go func() {
		_ = session.Wait() // conn holds the error
		conn.directCalls.Wait()
		conn.finish()
	}()
	return conn.awaitDrain(ctx.Done())
}

// pollable is an input that does not block its thread, if it takes a deadline.
type pollable interface {
	spin.Source
	SetReadDeadline(time.Time) error
}

// lineConn is MCP's stdio transport: one JSON-RPC message, or batch, a line.
// The SDK's own ends the session on the first bad line, and drops the calls
// under way when its input ends.
type lineConn struct {
	*outbox
	access      Access
	bridge      *bridge
	session     *mcp.ServerSession
	forSDK      chan jsonrpc.Message
	directCalls sync.WaitGroup
	inputEnded  func()
	stopped     <-chan struct{}
	questions   questions

	// These belong to the one goroutine that is the reader.
	in          *bufio.Reader
	plain       plainReader
	queue       []jsonrpc.Message // read, and not yet handed to the SDK
	initialized bool
}

func (c *lineConn) Connect(context.Context) (mcp.Connection, error) { return c, nil }
func (c *lineConn) SessionID() string                               { return "" }
func (c *lineConn) Close() error                                    { return nil }

func (c *lineConn) Read(context.Context) (jsonrpc.Message, error) {
	if message, ok := <-c.forSDK; ok {
		return message, nil
	}
	return nil, io.EOF
}

// readLines makes this goroutine the reader, until the input ends or another takes over.
func (c *lineConn) readLines() {
	for {
		line, err := c.readLine()
		switch {
		case errors.Is(err, errTooLong):
			c.send(refusal(leadingID(line), jsonrpc.CodeInvalidRequest, err))
		case len(line) > 0:
			if request := c.plainCall(line); request == nil {
				c.accept(line)
				c.passToSDK()
			} else if !c.callDirectly(request, len(line)) {
				return
			}
		case err != nil:
			c.endInput(err)
			return
		}
	}
}

// plainCall returns nil for a line that the SDK must see. That is every line until it has begun a session.
func (c *lineConn) plainCall(line []byte) *mcp.CallToolRequest {
	if c.session.InitializeParams() == nil {
		return nil
	}
	request := c.plain.read(line)
	if request != nil {
		request.Session = c.session
	}
	return request
}

func (c *lineConn) passToSDK() {
	for _, message := range c.queue {
		select {
		case c.forSDK <- message:
		case <-c.drained:
		}
	}
	c.queue = nil
}

// endInput holds the end of the input back until every call is answered, because it is the order to cancel them.
func (c *lineConn) endInput(err error) {
	if !errors.Is(err, io.EOF) {
		c.fail(fmt.Errorf("cannot read from the MCP client: %w", err))
	}
	c.inputEnded()
	c.awaitAnswers()
	c.cancelDirectCalls()
	close(c.forSDK)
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
			line, err = c.in.ReadSlice('\n')
			if long.Len() <= maxMessage {
				long.Write(line)
			}
		}
		if line = long.Bytes(); len(line) > maxMessage {
			return line, errTooLong
		}
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))), err
}

package mcpbridge

import (
	"bytes"
	"context"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// callDirectly answers a plain call without the SDK. It reports false if another goroutine has become the reader meanwhile.
func (c *lineConn) callDirectly(request *mcp.CallToolRequest, size int) (stillReading bool) {
	request.Params.Arguments = bytes.Clone(request.Params.Arguments) // the line is the reader's
	owed, refused := c.admit(request.ID, size, nil)
	if refused != nil {
		c.send(refused)
		return true
	}
	ctx, cancel := context.WithCancel(context.Background())
	owed.cancel = cancel
	c.directCalls.Add(1)
	if !c.suitsReader(request, size) {
		go c.answerDirectly(ctx, request, owed, func() {})
		return true
	}
	borrowed := &borrowedReader{Context: ctx, conn: c}
	c.answerDirectly(borrowed, request, owed, borrowed.replace)
	return borrowed.settled.CompareAndSwap(false, true)
}

// suitsReader reports whether the reader may run a call itself: a lone and small one, which looks at its context whenever it waits.
func (c *lineConn) suitsReader(request *mcp.CallToolRequest, size int) bool {
	if size > smallAnswer || c.in.Buffered() > 0 || c.owing() > 1 {
		return false
	}
	tool := c.bridge.tools.Lookup(request.Params.Name)
	return tool != nil && tool.Worker != nil && tool.Kind == pluginsdk.Read
}

func (c *lineConn) answerDirectly(ctx context.Context, request *mcp.CallToolRequest, owed *call, beforeLongWrite func()) {
	defer c.directCalls.Done()
	defer owed.cancel()
	result, err := c.bridge.callTool(ctx, client{Access: c.access, link: owed, startedUs: true}, request)
	line := encodeAnswer(request.ID, result, err)
	if len(line) > smallAnswer {
		beforeLongWrite()
	}
	c.answer(request.ID, line)
}

// borrowedReader is the context of a call that runs on the reader's goroutine, which saves waking another core.
// Whatever is about to wait asks for Done. So that is when another goroutine takes over the reading, and can hear of a cancellation.
type borrowedReader struct {
	context.Context
	conn    *lineConn
	settled atomic.Bool
}

func (b *borrowedReader) Done() <-chan struct{} {
	b.replace()
	return b.Context.Done()
}

func (b *borrowedReader) replace() {
	if b.settled.CompareAndSwap(false, true) {
		go b.conn.readLines()
	}
}

// Package mcpbridge offers the catalog to MCP clients, over stdio and streamable HTTP.
//
// The SDK speaks the protocol, but holds no copy of the catalog: tools/list and
// tools/call are answered from the catalog itself. So starting costs nothing
// per tool, and a change is in force at once.
package mcpbridge

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
)

const (
	// maxMessage leaves room for 4 MiB of arguments from a client that escapes all but ASCII.
	maxMessage = 16 << 20
	// firstSessionless is the protocol version that did away with initialize and sessions.
	firstSessionless = "2026-07-28"
)

var errClientLeft = errors.New("the client has left")

// bridge is what both transports share.
type bridge struct {
	*mcp.Server
	running   context.Context
	tools     *catalog.Catalog
	list      toolList
	questions *questions
	// clientOf reports false if the request's sender has already left.
	clientOf func(mcp.Request) (client, bool)
}

// newBridge returns a server that lasts until running ends.
func newBridge(running context.Context, tools *catalog.Catalog, version string, open *questions, clientOf func(mcp.Request) (client, bool)) *bridge {
	b := &bridge{running: running, tools: tools, questions: open, clientOf: clientOf}
	b.Server = mcp.NewServer(&mcp.Implementation{Name: "sidecar", Version: version}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
	})
	b.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			return b.answer(ctx, method, request, next)
		}
	})
	return b
}

func (b *bridge) answer(ctx context.Context, method string, request mcp.Request, next mcp.MethodHandler) (mcp.Result, error) {
	if !request.GetID().IsValid() {
		return next(ctx, method, request)
	}
	from, ok := b.clientOf(request)
	if !ok {
		return nil, errClientLeft
	}
	switch request := request.(type) {
	case *mcp.CallToolRequest:
		return b.callTool(ctx, from, request)
	case *mcp.ListToolsRequest:
		return b.listTools(ctx, from, request)
	case *mcp.SubscriptionsListenRequest:
		// A subscription never ends by itself, and would hold up a shutdown.
		listening, stop := endingWith(ctx, b.running)
		defer stop()
		return next(listening, method, request)
	}
	result, err := next(ctx, method, request)
	if err != nil {
		return nil, err
	}
	switch result := result.(type) {
	case *mcp.InitializeResult:
		capabilities := request.GetParams().(*mcp.InitializeParams).Capabilities
		if !from.startedUs && request.GetSession().ID() == "" {
			// With no session, nothing of the client is remembered and nothing can be sent to it.
			capabilities, result.Capabilities.Tools = nil, &mcp.ToolCapabilities{}
		}
		result.Instructions = from.instructions(b.tools, capabilities)
	case *mcp.DiscoverResult:
		result.Instructions = from.instructions(b.tools, request.(*mcp.ServerRequest[*mcp.DiscoverParams]).ClientCapabilities())
		result.CacheScope = "private"
	}
	return result, nil
}

// announceChanges sends list_changed whenever the tools that a caller reaches change, until the bridge ends.
func (b *bridge) announceChanges(caller catalog.Caller) {
	listed, changed := b.tools.List(caller)
	go func() {
		for {
			select {
			case <-b.running.Done():
				return
			case <-changed:
			}
			before := listed
			if listed, changed = b.tools.List(caller); !slices.Equal(before, listed) {
				// Adding a tool is the SDK's only way to reach clients of every version. This one is never listed or called.
				b.AddTool(&mcp.Tool{Name: "changed", InputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
			}
		}
	}()
}

// endingWith returns a context that ends with either of two.
func endingWith(ctx, other context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(other, cancel)
	return ctx, func() { stop(); cancel() }
}

func invalidParams(message string) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message}
}

// message encodes a request of ours, or with no id a notification.
func message(id, method string, params any) []byte {
	encoded, _ := json.Marshal(struct { // our own parameters always encode
		Version string `json:"jsonrpc"`
		ID      string `json:"id,omitempty"`
		Method  string `json:"method"`
		Params  any    `json:"params"`
	}{"2.0", id, method, params})
	return encoded
}

// Package mcpbridge offers the catalog to MCP clients, over stdio and streamable HTTP.
//
// The SDK speaks the protocol, but holds no copy of the catalog: tools/list and
// tools/call are answered from the catalog itself. So starting costs nothing
// per tool, and a change is in force at once.
package mcpbridge

import (
	"context"
	"encoding/json"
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

type whoKey struct{}

func whoIn(ctx context.Context) string {
	who, _ := ctx.Value(whoKey{}).(string)
	return who
}

// newServer returns a server that follows the catalog until running ends. Its
// caller has no way to approve, so the catalog keeps write tools from it.
func newServer(running context.Context, tools *catalog.Catalog, version string, asksForAddons bool) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "sidecar", Version: version}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
	})
	anyone := catalog.Caller{Interface: "mcp", AsksForAddons: asksForAddons}
	list := &toolList{tools: tools, caller: anyone}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			switch request := request.(type) {
			case *mcp.CallToolRequest:
				caller := anyone
				caller.Who = whoIn(ctx)
				return callTool(ctx, tools, caller, request)
			case *mcp.ListToolsRequest:
				return list.answer(request)
			case *mcp.SubscriptionsListenRequest:
				// A subscription never ends by itself, and would hold up a shutdown.
				listening, stop := endingWith(ctx, running)
				defer stop()
				return next(listening, method, request)
			}
			return next(ctx, method, request)
		}
	})
	listed, changed := tools.List(anyone)
	go func() {
		for {
			select {
			case <-running.Done():
				return
			case <-changed:
			}
			before := listed
			if listed, changed = tools.List(anyone); !slices.Equal(before, listed) {
				announceChange(server)
			}
		}
	}()
	return server
}

// announceChange sends list_changed. Adding a tool is the SDK's only way to
// reach clients of every version; this one is never listed or called.
func announceChange(server *mcp.Server) {
	server.AddTool(&mcp.Tool{Name: "changed", InputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
}

// endingWith returns a context that ends with either of two.
func endingWith(ctx, other context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(other, cancel)
	return ctx, func() { stop(); cancel() }
}

// callResult is the wire form of mcp.CallToolResult, whose nested marshalers
// would scan a result three times more.
type callResult struct {
	mcp.ResultBase
	ResultType        string          `json:"resultType,omitempty"`
	Content           [1]textContent  `json:"content"`
	StructuredContent json.RawMessage `json:"structuredContent,omitempty"`
	IsError           bool            `json:"isError,omitempty"`
}

type textContent struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func callTool(ctx context.Context, tools *catalog.Catalog, caller catalog.Caller, request *mcp.CallToolRequest) (mcp.Result, error) {
	name, arguments := request.Params.Name, request.Params.Arguments
	if string(arguments) == "null" {
		arguments = nil
	}
	tool := tools.Lookup(name)
	result, err := tools.Call(ctx, caller, name, arguments)
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	answer := &callResult{Content: [1]textContent{{"text", string(result.JSON)}}, IsError: result.Outcome != catalog.OK}
	if result.JSON[0] == '{' {
		answer.StructuredContent = result.JSON
	} else if tool != nil && tool.Origin == catalog.Addon {
		answer.StructuredContent = slices.Concat([]byte(`{"result":`), result.JSON, []byte(`}`))
	}
	if version, _ := request.Params.Meta[mcp.MetaKeyProtocolVersion].(string); version >= firstSessionless {
		answer.ResultType = "complete"
	}
	return answer, nil
}

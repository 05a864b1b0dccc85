package mcpbridge

import (
	"context"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/policy"
)

// Writes says how a client's calls of write tools are approved.
type Writes string

// The choices.
const (
	// NoWrites offers read tools only, and on stdio every tool of an add-on.
	NoWrites Writes = ""
	// AskForWrites puts each call to the person, through a client that declares elicitation.
	AskForWrites Writes = "ask"
	// ClientConfirmsWrites takes each call as approved, since the client has asked.
	ClientConfirmsWrites Writes = "client"
)

// Access is what a client may reach. The zero value is every read tool.
type Access struct {
	// Who names the credential for the records. Sessions and questions belong to it.
	Who    string
	Tools  policy.Selection
	Writes Writes
}

// A link is the way back to the client, for one request.
type link interface {
	// canSend reports whether the client takes messages ahead of the answer, and send writes one.
	canSend() bool
	send(message []byte)
	// keepAlive tells proxies that an answer is still to come.
	keepAlive()
	// makeRoom blocks until an answer of this size may be held for the client.
	makeRoom(ctx context.Context, size int) error
	// ended is closed when no answer can reach the client any more.
	ended() <-chan struct{}
}

// client is the sender of one request.
type client struct {
	Access
	link
	// startedUs is set on stdio, where the user's own client asks before it calls an add-on.
	startedUs bool
}

// caller reaches the tools that the client may. With approve nil, it serves only to list them.
func (c client) caller(capabilities func() *mcp.ClientCapabilities, approve func(context.Context, *catalog.Tool, []byte) error) catalog.Caller {
	caller := catalog.Caller{Interface: "mcp", Who: c.Who, Tools: c.Tools, AsksForAddons: c.startedUs && c.Writes != AskForWrites, Repairs: true}
	switch {
	case c.Writes == ClientConfirmsWrites:
		caller.Approve = confirmed
	case c.Writes == AskForWrites && canAsk(capabilities()):
		caller.Approve = approve
		if approve == nil {
			caller.Approve = unasked
		}
	}
	return caller
}

func confirmed(context.Context, *catalog.Tool, []byte) error { return nil }
func unasked(context.Context, *catalog.Tool, []byte) error   { return errWithdrawn }

// canAsk reports whether the client shows forms. One that names no mode of elicitation does.
func canAsk(capabilities *mcp.ClientCapabilities) bool {
	if capabilities == nil || capabilities.Elicitation == nil {
		return false
	}
	return capabilities.Elicitation.Form != nil || capabilities.Elicitation.URL == nil
}

// instructions tell the model of the write tools that it does not see, so that it can tell the person.
func (c client) instructions(tools *catalog.Catalog, capabilities *mcp.ClientCapabilities) string {
	offered, _ := tools.List(c.caller(func() *mcp.ClientCapabilities { return capabilities }, nil))
	chosen := slices.DeleteFunc(tools.All(), func(tool *catalog.Tool) bool { return !c.Tools.Includes(tool.Name) })
	if len(chosen) <= len(offered) {
		return ""
	}
	return fmt.Sprintf("This server also has write tools (%d), which change things and are not offered to you. If the user wants a change that no listed tool makes, say so. %s",
		len(chosen)-len(offered), c.howToWrite())
}

func (c client) howToWrite() string {
	switch {
	case c.Writes == AskForWrites && c.startedUs:
		return `This client does not declare elicitation, so the sidecar cannot ask the user. If the client confirms each call itself, the user can start the server as "sidecar mcp --writes client".`
	case c.Writes == AskForWrites:
		return `The sidecar cannot ask the user through this client. That needs a client that declares elicitation and, if the server has --stateless-mcp, speaks MCP 2026-07-28.`
	case c.startedUs:
		return `The user turns write tools on by starting the server as "sidecar mcp --writes ask", which asks before each call, or with "--writes client" if this client cannot elicit and confirms each call itself.`
	}
	return `The user turns write tools on by giving this client a bridge token made with "writes": "ask". The sidecar then asks before each call.`
}

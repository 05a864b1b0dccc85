package catalog

import (
	"context"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Caller says who calls, and so which tools they may reach. The zero value reaches read tools only.
type Caller struct {
	// Interface is "http", "mcp", "chat", "console" or "cli".
	Interface string
	// Who names the credential or the user for the records. It is never a secret.
	Who string
	// Approve puts one call of a write tool to a person, and blocks until they
	// answer. Any error is a rejection. A caller without it has no write tools.
	Approve func(ctx context.Context, tool *Tool, arguments []byte) error
	// AsksForAddons is set on MCP over stdio, where the user's own client asks
	// before it calls. It opens every add-on tool, and no plugin's write tool.
	AsksForAddons bool
	// OnProgress, if set, hears of the tool's progress, on the goroutine of Call.
	OnProgress func(workerhost.Progress)
}

func (c Caller) needsApproval(tool *Tool) bool {
	return tool.Kind != pluginsdk.Read && (tool.Origin != Addon || !c.AsksForAddons)
}

func (c Caller) mayCall(tool *Tool) bool {
	return !c.needsApproval(tool) || c.Approve != nil
}

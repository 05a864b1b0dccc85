package catalog

import (
	"context"

	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Caller says who calls, and so which tools they may reach. The zero value reaches read tools only.
type Caller struct {
	// Interface is "http", "mcp", "chat", "console" or "cli".
	Interface string
	// Who names the credential or the user for the records. It is never a secret.
	Who string
	// Tools limits the caller to some tools. The others are neither listed nor run.
	Tools policy.Selection
	// Approve puts one call of a write tool to a person, and blocks until they
	// answer. Any error but ErrAsked is a rejection. A caller without it has no write tools.
	Approve func(ctx context.Context, tool *Tool, arguments []byte) error
	// AsksForAddons is set on MCP over stdio, where the user's own client asks
	// before it calls. It opens every add-on tool, and no plugin's write tool.
	AsksForAddons bool
	// Repairs is set where a model writes the arguments. If they fail as given, its usual slips are mended.
	Repairs bool
	// OnProgress, if set, hears of the tool's progress, on the goroutine of Call.
	OnProgress func(workerhost.Progress)
}

func (c Caller) reach() policy.Reach {
	return policy.Reach{Tools: c.Tools, CanApprove: c.Approve != nil, AsksForAddons: c.AsksForAddons}
}

func (c Caller) needsApproval(tool *Tool) bool {
	return c.reach().NeedsApproval(tool.Kind, tool.Origin == Addon)
}

// barred says why the caller cannot reach a tool, or is nil.
func (c Caller) barred(tool *Tool) error {
	return c.reach().Check(tool.Name, tool.Kind, tool.Origin == Addon)
}

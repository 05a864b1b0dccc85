package catalog

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Origin is the kind of code behind a tool.
type Origin string

// The two sources of tools.
const (
	Plugin Origin = "plugin"
	Addon  Origin = "addon"
)

// Tool is one entry of the catalog. It must not change once it is added.
type Tool struct {
	Name        string
	Description string
	Kind        pluginsdk.ToolKind
	// Parameters is the author's schema, unchanged; Schema checks arguments against it.
	Parameters json.RawMessage
	Schema     *schema.Schema
	// Output and OutputSchema are the same for the result. Both are nil if the author declared none.
	Output       json.RawMessage
	OutputSchema *schema.Schema
	Hints        Hints

	Origin Origin
	// Owner is the plugin's id or the add-on's name, and OwnerName what a person reads.
	Owner, OwnerName string
	// MaxRunning is how many calls its add-on takes at once. More are refused. It is 0 for a plugin.
	MaxRunning int
	// Digest identifies the code that Run runs. An approval covers one digest.
	Digest string
	// Run gets arguments that passed the schema. An error becomes a failed result.
	// For a write tool it must be workerhost.ErrBegan too, if the write may have run.
	Run func(ctx context.Context, arguments []byte) (Result, error)
	// Worker stands in for Run where the tool is a worker plugin's. Its limits then refuse a call before its arguments are checked.
	Worker *workerhost.Plugin
	// WorkerTool is the tool's id in that plugin's manifest.
	WorkerTool string
}

// Hints are the MCP annotations beside readOnlyHint, which follows from the kind.
type Hints struct{ Destructive, Idempotent, OpenWorld bool }

const maxAlias = 50

// Alias is the name to give to MCP clients and models, whose APIs refuse long
// names. It is stable, and the name itself when that is short enough.
func (t *Tool) Alias() string {
	if len(t.Name) <= maxAlias {
		return t.Name
	}
	// The end of a name is the tool's own id, which says the most.
	const head, tail = 13, 27
	sum := sha256.Sum256([]byte(t.Name))
	return t.Name[:head] + "_" + t.Name[len(t.Name)-tail:] + "_" + hex.EncodeToString(sum[:4])
}

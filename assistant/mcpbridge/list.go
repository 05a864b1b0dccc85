package mcpbridge

import (
	"context"
	"maps"
	"sync"
	"weak"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/content"
	"github.com/pluginhost/pluginhost/assistant/internal/simplify"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// toolList describes a tool when it is first asked for, and once. The zero value is ready.
type toolList struct {
	mu      sync.Mutex
	entries map[string]*listedTool
}

type listResult struct {
	mcp.ListToolsResult
	Tools []*listedTool `json:"tools"`
}

type listedTool struct {
	Name         string         `json:"name"`
	Description  string         `json:"description"`
	InputSchema  jsontext.Value `json:"inputSchema"`
	OutputSchema jsontext.Value `json:"outputSchema,omitempty"`
	Annotations  struct {
		ReadOnly    bool `json:"readOnlyHint"`
		Destructive bool `json:"destructiveHint"`
		Idempotent  bool `json:"idempotentHint"`
		OpenWorld   bool `json:"openWorldHint"`
	} `json:"annotations"`

	output outputShape
	// of is weak, so that an entry does not keep a replaced plugin's code in memory.
	of weak.Pointer[catalog.Tool]
}

// listTools lists every tool on one page, because many clients never ask for a second.
func (b *bridge) listTools(ctx context.Context, from client, request *mcp.ListToolsRequest) (mcp.Result, error) {
	if request.Params != nil && request.Params.Cursor != "" {
		return nil, invalidParams("unknown cursor: the list has one page")
	}
	tools, _ := b.tools.List(from.caller(request.ClientCapabilities, nil))
	result, size := &listResult{Tools: make([]*listedTool, len(tools))}, 0
	result.CacheScope = "private"
	for i, tool := range tools {
		entry := b.list.entry(tool)
		result.Tools[i] = entry
		size += len(entry.Description) + len(entry.InputSchema) + len(entry.OutputSchema)
	}
	b.list.prune(b.tools)
	if err := from.makeRoom(ctx, size); err != nil {
		return nil, err
	}
	return result, nil
}

func (l *toolList) entry(tool *catalog.Tool) *listedTool {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry := l.entries[tool.Name]
	if entry == nil || entry.of != weak.Make(tool) {
		if l.entries == nil {
			l.entries = map[string]*listedTool{}
		}
		entry = describe(tool)
		l.entries[tool.Name] = entry
	}
	return entry
}

// prune forgets the tools that have left the catalog.
func (l *toolList) prune(tools *catalog.Catalog) {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.entries, func(name string, _ *listedTool) bool { return tools.Lookup(name) == nil })
}

func describe(tool *catalog.Tool) *listedTool {
	entry := &listedTool{Name: tool.Alias(), Description: tool.Description, InputSchema: withUsableHeaders(content.WellFormed(simplify.Listed(tool.Parameters))), of: weak.Make(tool)}
	if tool.OutputSchema != nil && tool.OutputSchema.Err() == nil {
		listed, wrapped := simplify.ListedOutput(tool.Output)
		entry.OutputSchema, entry.output = content.WellFormed(listed), theResult
		if wrapped {
			entry.output = wrappedResult
		}
	}
	hints := &entry.Annotations
	hints.ReadOnly = tool.Kind == pluginsdk.Read
	hints.Destructive, hints.Idempotent, hints.OpenWorld = tool.Hints.Destructive, tool.Hints.Idempotent, tool.Hints.OpenWorld
	return entry
}

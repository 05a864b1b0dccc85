package mcpbridge

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"sync"
	"weak"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/content"
	"github.com/pluginhost/pluginhost/assistant/internal/simplify"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// maxSchemaDepth keeps the list within what clients parse; Rust's serde stops at 128.
const maxSchemaDepth = 100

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
	Name        string         `json:"name"`
	Description string         `json:"description"`
	InputSchema jsontext.Value `json:"inputSchema"`
	Annotations struct {
		ReadOnly    bool `json:"readOnlyHint"`
		Destructive bool `json:"destructiveHint"`
		Idempotent  bool `json:"idempotentHint"`
		OpenWorld   bool `json:"openWorldHint"`
	} `json:"annotations"`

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
		size += len(entry.Description) + len(entry.InputSchema)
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
	entry := &listedTool{Name: tool.Alias(), Description: tool.Description, InputSchema: withUsableHeaders(content.WellFormed(inputSchema(tool))), of: weak.Make(tool)}
	hints := &entry.Annotations
	hints.ReadOnly = tool.Kind == pluginsdk.Read
	hints.Destructive, hints.Idempotent, hints.OpenWorld = tool.Hints.Destructive, tool.Hints.Idempotent, tool.Hints.OpenWorld
	return entry
}

// inputSchema is the tool's schema in the shape that MCP demands: type
// "object", and an object for each property. Clients refuse the whole list
// over one that differs. They may pass it on to a model API that is as strict,
// so a schema that does not compile is simplified.
func inputSchema(tool *catalog.Tool) jsontext.Value {
	var root struct {
		Type       jsontext.Value            `json:"type"`
		Properties map[string]jsontext.Value `json:"properties,omitzero"`
		Required   []string                  `json:"required,omitzero"`
		Rest       jsontext.Value            `json:",embed"`
	}
	if tool.Schema.Err() != nil || tooDeep(tool.Parameters) || json.Unmarshal(tool.Parameters, &root) != nil {
		return simplify.Schema(tool.Parameters)
	}
	objectType := jsontext.Value(`"object"`)
	fits := slices.Equal(root.Type, objectType)
	root.Type = objectType
	for name, property := range root.Properties {
		switch property.Kind() {
		case '{':
		case 'f':
			root.Properties[name], fits = jsontext.Value(`{"not":{}}`), false
		default:
			root.Properties[name], fits = jsontext.Value(`{}`), false
		}
	}
	if fits {
		return jsontext.Value(tool.Parameters)
	}
	repaired, _ := json.Marshal(root, json.Deterministic(true)) // it was decoded a moment ago
	return repaired
}

func tooDeep(schema []byte) bool {
	if bytes.Count(schema, []byte("{"))+bytes.Count(schema, []byte("[")) <= maxSchemaDepth {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(schema))
	for decoder.StackDepth() <= maxSchemaDepth {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

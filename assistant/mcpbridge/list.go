package mcpbridge

import (
	"bytes"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/internal/simplify"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// maxSchemaDepth keeps the list within what clients parse; Rust's serde stops at 128.
const maxSchemaDepth = 100

// toolList answers tools/list. It describes a tool when it is first asked for, and once.
type toolList struct {
	tools  *catalog.Catalog
	caller catalog.Caller

	mu      sync.Mutex
	entries map[*catalog.Tool]*listedTool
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
}

// answer lists every tool on one page, because many clients never ask for a second.
func (l *toolList) answer(request *mcp.ListToolsRequest) (mcp.Result, error) {
	if request.Params != nil && request.Params.Cursor != "" {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "unknown cursor: the list has one page"}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	tools, _ := l.tools.List(l.caller)
	result := &listResult{Tools: make([]*listedTool, len(tools))}
	result.CacheScope = "private"
	entries := make(map[*catalog.Tool]*listedTool, len(tools))
	for i, tool := range tools {
		entry := l.entries[tool]
		if entry == nil {
			entry = describe(tool)
		}
		entries[tool], result.Tools[i] = entry, entry
	}
	l.entries = entries
	return result, nil
}

func describe(tool *catalog.Tool) *listedTool {
	entry := &listedTool{Name: tool.Alias(), Description: tool.Description, InputSchema: inputSchema(tool)}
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

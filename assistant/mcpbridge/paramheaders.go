package mcpbridge

import (
	"bytes"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// headerKeyword marks an argument that a client copies into an Mcp-Param-* header, for gateways to route on.
var headerKeyword = []byte(`"x-mcp-header":`)

// paramHeaders has the SDK check those headers against the arguments. It does
// that for the tools that it knows, so it is told of those that have any.
type paramHeaders struct {
	mu      sync.Mutex
	changed <-chan struct{}
	names   []string
}

// follow brings the SDK up to date with the catalog.
func (p *paramHeaders) follow(b *bridge) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.changed != nil {
		select {
		case <-p.changed:
		default:
			return
		}
	}
	tools, changed := b.tools.List(everyTool)
	stale := map[string]bool{}
	for _, name := range p.names {
		stale[name] = true
	}
	p.changed, p.names = changed, nil
	for _, tool := range tools {
		if !bytes.Contains(tool.Parameters, headerKeyword) {
			continue
		}
		listed := describe(tool).InputSchema
		for _, name := range []string{tool.Name, tool.Alias()} {
			b.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(listed)}, nil)
			p.names = append(p.names, name)
			delete(stale, name)
		}
	}
	for name := range stale {
		b.RemoveTools(name)
	}
}

// withUsableHeaders switches the annotations off if one is wrong, since a client must then drop the whole tool.
func withUsableHeaders(schema []byte) (usable []byte) {
	if !bytes.Contains(schema, headerKeyword) {
		return schema
	}
	// Panicking is the only way in which the SDK gives its verdict.
	defer func() {
		if recover() != nil {
			usable = bytes.ReplaceAll(schema, headerKeyword, []byte(`"x-unusable-mcp-header":`))
		}
	}()
	mcp.NewServer(&mcp.Implementation{}, nil).AddTool(&mcp.Tool{Name: "trial", InputSchema: json.RawMessage(schema)}, nil)
	return schema
}

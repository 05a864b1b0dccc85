// Package catalog lists the tools of plugins and add-ons, and is the one way to call them.
package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Catalog is safe for concurrent use.
type Catalog struct {
	// OnApproval, if set before the first call, is told of each approval. The call waits for it.
	OnApproval func(Record)

	record func(Record)

	mu      sync.Mutex // orders writers; readers take no lock
	origins map[Origin][]*Tool
	current atomic.Pointer[view]
}

// view is one immutable state of the catalog.
type view struct {
	tools    []*Tool
	byName   map[string]*Tool // by name and by alias
	replaced chan struct{}
}

// New returns an empty catalog. record, which may be nil, is told of every
// call of a known tool before its caller is; it must not block.
func New(record func(Record)) *Catalog {
	if record == nil {
		record = func(Record) {}
	}
	c := &Catalog{record: record, origins: map[Origin][]*Tool{}}
	c.current.Store(&view{replaced: make(chan struct{})})
	return c
}

// Set replaces all the tools of one origin. Their names must be distinct.
func (c *Catalog) Set(origin Origin, tools []*Tool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.Equal(c.origins[origin], tools) {
		return
	}
	c.origins[origin] = slices.Clone(tools)
	next := &view{tools: slices.Concat(slices.Collect(maps.Values(c.origins))...), replaced: make(chan struct{})}
	slices.SortFunc(next.tools, func(a, b *Tool) int { return strings.Compare(a.Name, b.Name) })
	next.byName = make(map[string]*Tool, len(next.tools))
	for _, tool := range next.tools {
		next.byName[tool.Alias()] = tool
	}
	for _, tool := range next.tools {
		next.byName[tool.Name] = tool
	}
	close(c.current.Swap(next).replaced)
}

// List returns the tools that caller may reach, sorted by name, and a channel
// that is closed when the catalog next changes.
func (c *Catalog) List(caller Caller) (tools []*Tool, changed <-chan struct{}) {
	current := c.current.Load()
	return slices.DeleteFunc(slices.Clone(current.tools), func(tool *Tool) bool { return caller.barred(tool) != nil }), current.replaced
}

// All returns every tool, sorted by name, for a listing that calls none.
func (c *Catalog) All() []*Tool { return slices.Clone(c.current.Load().tools) }

// Lookup finds a tool by its name or alias, or returns nil.
func (c *Catalog) Lookup(name string) *Tool { return c.current.Load().byName[name] }

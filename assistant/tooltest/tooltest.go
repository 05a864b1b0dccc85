// Package tooltest makes catalog tools for tests of what calls them.
package tooltest

import (
	"context"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// New returns a plugin's tool that takes any object, and answers with what run returns.
func New(name string, kind pluginsdk.ToolKind, run func(ctx context.Context, arguments []byte) ([]byte, error)) *catalog.Tool {
	return WithSchema(&catalog.Tool{
		Name: name, Description: "The " + name + " tool.", Kind: kind,
		Origin: catalog.Plugin, Owner: "com.example.test", OwnerName: "Test", Digest: "1",
		Run: func(ctx context.Context, arguments []byte) (catalog.Result, error) {
			result, err := run(ctx, arguments)
			return catalog.Result{JSON: result, Outcome: catalog.OK}, err
		},
	}, `{"type":"object"}`)
}

// Echo returns a tool that answers with its arguments.
func Echo(name string, kind pluginsdk.ToolKind) *catalog.Tool {
	return New(name, kind, func(_ context.Context, arguments []byte) ([]byte, error) { return arguments, nil })
}

// Held returns a tool that sends its context on started, and answers {} once
// release is closed. It fails if its context ends first.
func Held(name string, kind pluginsdk.ToolKind) (tool *catalog.Tool, started <-chan context.Context, release chan<- struct{}) {
	began, released := make(chan context.Context, 100), make(chan struct{})
	return New(name, kind, func(ctx context.Context, _ []byte) ([]byte, error) {
		began <- ctx
		select {
		case <-released:
		case <-ctx.Done():
		}
		return []byte("{}"), ctx.Err()
	}), began, released
}

// WithSchema sets a tool's parameters, and returns it.
func WithSchema(tool *catalog.Tool, parameters string) *catalog.Tool {
	tool.Parameters, tool.Schema = []byte(parameters), schema.New([]byte(parameters))
	return tool
}

// Catalog holds the tools, as the plugins' ones.
func Catalog(tools ...*catalog.Tool) *catalog.Catalog {
	c := catalog.New(nil)
	c.Set(catalog.Plugin, tools)
	return c
}

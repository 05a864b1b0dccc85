package mcpbridge_test

import (
	"context"
	"fmt"
	"log"
	"net"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/mcpbridge"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// An application offers the tools of a plugin that it has embedded: to a model of its own, and to an MCP client.
// The program has called workerhost.Main first in main.
func Example() {
	ctx := context.Background()
	host := must(workerhost.New(workerhost.Config{}))
	defer host.Close(ctx)
	options := workerhost.Options{Grant: []pluginsdk.Capability{pluginsdk.CapAITool}}
	plugin := must(host.Install(ctx, "../../pluginsdk/examples/com.example.bolt-circle", options))
	must(plugin, plugin.Enable(ctx))

	tools := catalog.New(nil)
	tools.Set(catalog.Plugin, catalog.ToolsOf(plugin))

	// Your own model is told of the tools, and its calls go through the catalog.
	caller := catalog.Caller{Interface: "chat", Repairs: true}
	offered, _ := tools.List(caller)
	name := offered[0].Alias()
	fmt.Println(name)
	for _, arguments := range []string{`{"count":"2","diameter":80}`, `{"count":2}`} {
		fmt.Println(must(tools.Call(ctx, caller, name, []byte(arguments))).Outcome)
	}

	// An MCP client gets the same tools. A real program serves them on os.Stdin and os.Stdout.
	ours, theirs := net.Pipe()
	served := make(chan error)
	go func() {
		served <- mcpbridge.ServeStdio(ctx, mcpbridge.StdioConfig{Catalog: tools, Version: "1.0.0"}, ours, ours)
	}()
	client := mcp.NewClient(&mcp.Implementation{Name: "example", Version: "1.0.0"}, nil)
	session := must(client.Connect(ctx, &mcp.IOTransport{Reader: theirs, Writer: theirs}, nil))
	result := must(session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: map[string]any{"count": 2, "diameter": 80}}))
	fmt.Println(result.Content[0].(*mcp.TextContent).Text)
	must(session, session.Close())
	fmt.Println(<-served)
	// Output:
	// plugin_com_example_bolt_circle_bolt_circle
	// ok
	// invalid
	// {"chord":80,"holes":[{"angle":0,"x":40,"y":0},{"angle":180,"x":-40,"y":0}]}
	// <nil>
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

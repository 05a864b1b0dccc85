package mcpbridge

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// overHTTP serves through a balancer that takes its copies in turn.
func overHTTP(t *testing.T, config HTTPConfig, access Access, copies int) mcp.Transport {
	var handlers []*Handler
	for range copies {
		handlers = append(handlers, NewHandler(t.Context(), config))
	}
	var requests atomic.Int32
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		handlers[int(requests.Add(1))%copies].Serve(w, r, body, access)
	}))
	t.Cleanup(web.Close)
	return &mcp.StreamableClientTransport{Endpoint: web.URL, MaxRetries: -1}
}

func overStdio(t *testing.T, config StdioConfig) mcp.Transport {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	go func() { _ = ServeStdio(context.Background(), config, serverIn, serverOut) }()
	t.Cleanup(func() { in.Close() })
	return &mcp.IOTransport{Reader: out, Writer: in}
}

func TestEveryVersionOverEveryTransport(t *testing.T) {
	for _, version := range mcp.SupportedProtocolVersions() {
		for _, transport := range []string{"stdio", "http", "stateless"} {
			t.Run(version+"/"+transport, func(t *testing.T) { testClient(t, version, transport) })
		}
	}
}

func testClient(t *testing.T, version, over string) {
	long := tooltest.Echo("plugin_"+strings.Repeat("long_", 14), pluginsdk.Read)
	slow, started, _ := tooltest.Held("slow", pluginsdk.Read)
	send := tooltest.Echo("send", pluginsdk.Write)
	send.Origin = catalog.Addon
	save := tooltest.New("save", pluginsdk.Write, func(context.Context, []byte) ([]byte, error) {
		t.Error("a plugin's write tool ran")
		return []byte("{}"), nil
	})
	var who atomic.Value
	tools := catalog.New(func(record catalog.Record) { who.Store(record.Interface + " " + record.Who) })
	tools.Set(catalog.Plugin, []*catalog.Tool{long, slow, save, send})

	want, wantWho := []string{long.Alias(), "slow"}, "mcp tester"
	var transport mcp.Transport
	switch over {
	case "stdio":
		transport, want, wantWho = overStdio(t, StdioConfig{Catalog: tools}), []string{long.Alias(), "send", "slow"}, "mcp stdio"
	case "http":
		transport = overHTTP(t, HTTPConfig{Catalog: tools}, Access{Who: "tester"}, 1)
	case "stateless":
		transport = overHTTP(t, HTTPConfig{Catalog: tools, Stateless: true}, Access{Who: "tester"}, 3)
	}
	changed := make(chan struct{}, 1000)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
	})
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	connected := over != "stateless" || version >= firstSessionless
	if got := session.InitializeResult(); got.ProtocolVersion != version || got.Capabilities.Tools.ListChanged != connected {
		t.Errorf("version %s, tools %+v", got.ProtocolVersion, got.Capabilities.Tools)
	}

	list, err := session.ListTools(t.Context(), nil)
	if err != nil || !slices.EqualFunc(list.Tools, want, func(tool *mcp.Tool, name string) bool { return tool.Name == name }) {
		t.Errorf("listed %+v, %v", list, err)
	}
	for name, allowed := range map[string]bool{long.Alias(): true, long.Name: true, "send": over == "stdio", "save": false, "none": false} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: map[string]int{"n": 1}})
		if refusal, _ := errors.AsType[*jsonrpc.Error](err); !allowed && (refusal == nil || refusal.Code != jsonrpc.CodeInvalidParams) ||
			allowed && (err != nil || result.Content[0].(*mcp.TextContent).Text != `{"n":1}`) {
			t.Errorf("%s: %+v, %v", name, result, err)
		}
	}
	if who.Load() != wantWho {
		t.Errorf("recorded as %v", who.Load())
	}
	if !connected {
		return
	}

	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, _ = session.CallTool(ctx, &mcp.CallToolParams{Name: "slow"}) }()
	running := <-started
	cancel()
	<-running.Done()

	for len(changed) == 0 { // the client opens its stream in its own time
		tools.Set(catalog.Plugin, []*catalog.Tool{tooltest.Echo("new", pluginsdk.Read)})
		time.Sleep(20 * time.Millisecond)
	}
	if list, err = session.ListTools(t.Context(), nil); err != nil || len(list.Tools) != 1 {
		t.Errorf("listed %+v, %v", list, err)
	}
}

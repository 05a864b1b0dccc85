package mcpbridge

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m) }

func TestPlainCallsAreAnsweredAsTheSDKWould(t *testing.T) {
	p := openPipe(t, tooltest.Catalog(
		tooltest.Echo("echo", pluginsdk.Read), tooltest.Echo("write", pluginsdk.Write),
		tooltest.New("fail", pluginsdk.Read, func(context.Context, []byte) ([]byte, error) { return nil, errors.New("<no>") }),
		constant("list", catalog.Plugin, `[1,"\ud83d"]`), constant("text", catalog.Plugin, `{"_content":"text","text":"G21\n"}`),
		constant("mixed", catalog.Plugin, `{"a":{"_content":"file","name":"a.nc","mimeType":"text/plain","text":"M30"}}`),
	))
	for _, tool := range []string{"echo", "write", "fail", "list", "text", "mixed", "unknown"} {
		for _, id := range []string{"-7", `"\u00e4"`} {
			plain := callLine(id, tool, `{"ä":[1.50,null]}`)
			// The SDK ignores a member that it does not know, and that makes the call its own.
			other := strings.Replace(plain, `"params":{`, `"params":{"x":0,`, 1)
			if reader := new(plainReader); reader.read([]byte(plain)) == nil || reader.read([]byte(other)) != nil {
				t.Fatalf("only the first must be plain: %s, %s", plain, other)
			}
			var got, want any
			err := errors.Join(json.Unmarshal([]byte(p.ask(plain, "jsonrpc")), &got), json.Unmarshal([]byte(p.ask(other, "jsonrpc")), &want))
			if diff := cmp.Diff(want, got); diff != "" || err != nil {
				t.Errorf("%s: %v (-SDK +plain):\n%s", tool, err, diff)
			}
		}
	}
}

func TestReaderThatRunsACallStillHearsItsCancellation(t *testing.T) {
	host, err := workerhost.New(workerhost.Config{WorkerCommand: workertest.Command(), Limits: workerhost.Limits{LoadTimeout: time.Minute, ToolTimeout: time.Hour}})
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close(t.Context())
	manifest := &pluginsdk.Manifest{ID: "com.example.test", Entry: "calls.js", Capabilities: []pluginsdk.Capability{pluginsdk.CapAITool}}
	names := []string{"count", "untilAborted", "heard"}
	for _, name := range names {
		manifest.Contributes.AITools = append(manifest.Contributes.AITools, pluginsdk.AITool{ID: name, Entry: name, Parameters: []byte("{}")})
	}
	plugin, err := host.Install(t.Context(), "../../testdata/modules", workerhost.Options{Manifest: manifest, Grant: manifest.Capabilities})
	if err != nil || plugin.Enable(t.Context()) != nil {
		t.Fatal(err)
	}
	var tools []*catalog.Tool
	for _, name := range names {
		tool := tooltest.Echo(name, pluginsdk.Read)
		tool.Worker, tool.WorkerTool = plugin, name
		tools = append(tools, tool)
	}
	p := openPipe(t, tooltest.Catalog(tools...))
	for id := range 200 {
		p.ask(callLine(id, "count", "{}"), `"structuredContent":{"result":`)
	}
	_, logged := plugin.Log(0)
	p.send(callLine(`"long"`, "untilAborted", "{}"))
	<-logged
	p.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"long"}}`)
	p.ask(callLine(1, "heard", "{}"), `"id":1,`, "AbortError")
	p.in.Close()
	p.expectEnd()
}

func FuzzPlainCall(f *testing.F) {
	f.Add(callLine(1, "echo", `{"a":[1]}`))
	f.Add(`{"params":{"_meta":{"progressToken":1},"name":"a\u0062"},"id":"x","method":"tools/call","jsonrpc":"2.0"}`)
	f.Add(`{"jsonrpc":"2.0","id":1.0,"method":"tools/call","params":{"name":"a"}} 1`)
	f.Fuzz(func(t *testing.T, line string) {
		got := new(plainReader).read([]byte(line))
		if got == nil {
			return
		}
		message, err := jsonrpc.DecodeMessage([]byte(line))
		want, isRequest := message.(*jsonrpc.Request)
		if err != nil || !isRequest || !isJSON([]byte(line)) || want.ID != got.ID || want.Method != "tools/call" {
			t.Fatalf("the SDK reads %+v, %v; the plain reader has the id %v", message, err, got.ID)
		}
		var params struct {
			Name      string
			Arguments json.RawMessage
		}
		if json.Unmarshal(want.Params, &params) != nil || params.Name != got.Params.Name || string(params.Arguments) != string(got.Params.Arguments) {
			t.Fatalf("the parameters %s were read as %+v", want.Params, got.Params)
		}
	})
}

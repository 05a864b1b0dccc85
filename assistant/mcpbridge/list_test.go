package mcpbridge

import (
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

const listLine = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

func TestTheList(t *testing.T) {
	tools := tooltest.Catalog()
	p := openPipe(t, tools)
	p.ask(listLine, `"tools":[]`)
	tool := tooltest.Echo("fetch", pluginsdk.Read)
	tool.Hints.OpenWorld = true
	tools.Set(catalog.Plugin, []*catalog.Tool{tool})
	p.expect("notifications/tools/list_changed")
	p.ask(listLine, `"tools":[{"name":"fetch","description":"The fetch tool.","inputSchema":{"type":"object","properties":{}},`+
		`"annotations":{"readOnlyHint":true,"destructiveHint":false,"idempotentHint":false,"openWorldHint":true}}]`)
	p.ask(`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"cursor":"x"}}`, "-32602")
}

func TestEverySchemaHasTheShapeThatClientsDemand(t *testing.T) {
	const unchanged = `{"properties":{"z":{"maximum":1.0e3},"a":{"pattern":"^a"}},"type":"object","required":["a"]}`
	for source, want := range map[string]string{
		unchanged: unchanged,
		`{"properties":{"a":true,"b":false},"additionalProperties":false}`:                        `{"properties":{"a":{},"b":{"not":{}}},"additionalProperties":false,"type":"object"}`,
		`{"type":["object","null"],"properties":{}}`:                                              `{"type":"object","properties":{}}`,
		`{"type":"object","properties":{"a":{"type":"strnig"}}}`:                                  `{"type":"object","properties":{"a":{}}}`,
		`{"type":"object","required":true}`:                                                       `{"type":"object","properties":{}}`,
		`{"type":"object","default":` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + `}`: `{"type":"object","description":"(default [[[`,
		`{"type":"string"}`: `{"type":"object","properties":{}}`,
		``:                  `{"type":"object","properties":{}}`,
	} {
		if got := describe(tooltest.WithSchema(&catalog.Tool{}, source)).InputSchema; !strings.HasPrefix(string(got), want) {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

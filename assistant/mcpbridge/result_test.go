package mcpbridge

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
)

const (
	png      = `{"_content":"image","mimeType":"image/png","data":"iVBORwkJ"}`
	pngBlock = `{"type":"image","mimeType":"image/png","data":"iVBORwkJ"}`
	view     = `{"_content":"image","name":"view.png","mimeType":"image/png","size":6}`
)

func textOf(text string) string {
	encoded, _ := json.Marshal(textBlock{"text", text})
	return string(encoded)
}

func expectAnswer(t *testing.T, tool *catalog.Tool, want string) {
	t.Helper()
	if got := openPipe(t, tooltest.Catalog(tool)).ask(callLine(1, tool.Name, "{}")); !strings.HasSuffix(got, `"result":{"content":`+want+"}}\n") {
		t.Errorf("\n got %swant %s", got, want)
	}
}

func TestContentBecomesBlocks(t *testing.T) {
	const gcode = `{"_content":"text","text":"G21\nM30"}`
	const failure = `{"ok":false,"error":"the tool ran, but the content at the result's top is not valid: text must be a string"}`
	for result, want := range map[string]string{
		`"a"`:                             `[` + textOf(`"a"`) + `],"structuredContent":{"result":"a"}`,
		`null`:                            `[` + textOf(`null`) + `],"structuredContent":{"result":null}`,
		`{"s\udd27":"ok\ud83d"}`:          `[` + textOf(`{"s\ufffd":"ok\ufffd"}`) + `],"structuredContent":{"s\ufffd":"ok\ufffd"}`,
		gcode:                             `[` + textOf("G21\nM30") + `]`,
		`{"_content":"text","text":"42"}`: `[` + textOf("42") + `],"structuredContent":{"result":"42"}`,
		`{"_content":"text","text":"{}"}`: `[` + textOf("{}") + `]`,
		`{"_content":"text","text":1}`:    `[` + textOf(failure) + `],"structuredContent":` + failure + `,"isError":true`,
		png:                               `[` + pngBlock + `]`,
		`[` + gcode + `,` + png + `]`:     `[` + textOf("G21\nM30") + `,` + pngBlock + `]`,

		`{"view":` + png + `,"nc":` + gcode + `}`: `[` + textOf(`{"view":`+view+`,"nc":"G21\nM30"}`) + `,` + pngBlock + `],"structuredContent":{"view":` + view + `,"nc":"G21\nM30"}`,

		`{"_content":"file","name":"a b.nc","mimeType":"text/plain","text":""}`:   `[{"type":"resource","resource":{"uri":"attachment:///a%20b.nc","mimeType":"text/plain","text":""}}]`,
		`{"_content":"file","name":"a.stl","mimeType":"model/stl","data":"AA=="}`: `[{"type":"resource","resource":{"uri":"attachment:///a.stl","mimeType":"model/stl","blob":"AA=="}}]`,
		`{"_content":"image","mimeType":"image/svg+xml","data":"YQ=="}`:           `[{"type":"resource","resource":{"uri":"attachment:///image.svg","mimeType":"image/svg+xml","text":"a"}}]`,

		`{"content":[{"type":"text","text":"a\ud83d","annotations":{"priority":1}},` + pngBlock + `],"isError":true}`: `[{"type":"text","text":"a\ufffd","annotations":{"priority":1}},` + pngBlock + `],"isError":true`,
		`{"content":[` + textOf("one") + `],"structuredContent":{"n":1}}`:                                             `[` + textOf("one") + `],"structuredContent":{"n":1}`,
		`{"content":[` + textOf("[1]") + `]}`:                                                                         `[` + textOf("[1]") + `],"structuredContent":{"result":"[1]"}`,
		`{"content":[],"isError":false}`:                                                                              `[]`,
	} {
		expectAnswer(t, constant("run", catalog.Addon, result), want)
	}
}

func TestADeclaredOutputIsListedAndHeldTo(t *testing.T) {
	const counted, either = `{"type":"object","properties":{"n":{"type":"integer"}},"required":["n"]}`, `{"type":["object","string"]}`
	for _, test := range []struct{ output, result, listed, want string }{
		{counted, `{"n":1}`, `"outputSchema":` + counted, `"structuredContent":{"n":1}}}`},
		{counted, `{"n":1,"view":` + png + `}`, `"outputSchema"`, `"structuredContent":{"n":1,"view":` + view + `}}}`},
		{counted, `{"n":"1"}`, `"outputSchema"`, `"text":"The call failed: {\"ok\":false,\"error\":\"the tool ran, but it broke its own output schema, with an invalid result: n: `},
		{counted, `[]`, `"outputSchema"`, `"}],"isError":true}}`},
		{either, `{"n":1}`, `"required":["result"]`, `"structuredContent":{"result":{"n":1}}`},
		{either, `{"_content":"text","text":"G21"}`, `"required":["result"]`, `"text":"G21"}],"structuredContent":{"result":"G21"}`},
		{`"an object"`, `1`, `"inputSchema":{"type":"object","properties":{}},"annotations"`, `"structuredContent":{"result":1}`},
	} {
		tool := constant("run", catalog.Plugin, test.result)
		tool.Output, tool.OutputSchema = []byte(test.output), schema.ForResult([]byte(test.output))
		p := openPipe(t, tooltest.Catalog(tool))
		p.ask(callLine(1, "run", "{}"), test.want)
		p.ask(listLine, test.listed)
	}
}

func TestAListIsWellFormed(t *testing.T) {
	tool := tooltest.WithSchema(constant("run", catalog.Plugin, "1"), `{"type":"object","description":"a\ud83d"}`)
	if list := openPipe(t, tooltest.Catalog(tool)).ask(listLine, `"description":"a`); strings.Contains(list, "ud83d") {
		t.Error(list)
	}
}

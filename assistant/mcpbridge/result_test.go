package mcpbridge

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/catalog"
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

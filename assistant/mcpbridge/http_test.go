package mcpbridge

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

type recorded = httptest.ResponseRecorder

// serve takes headers as names and values in turn.
func serve(ctx context.Context, h *Handler, access Access, method, body string, headers ...string) *recorded {
	r := httptest.NewRequestWithContext(ctx, method, "/mcp", nil)
	r.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"*/*"}}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	h.Serve(w, r, []byte(body), access)
	return w
}

func TestOddRequests(t *testing.T) {
	large := constant("large", catalog.Plugin, `"`+strings.Repeat("x", roomSize/3)+`"`)
	for _, stateless := range []bool{false, true} {
		h := NewHandler(t.Context(), HTTPConfig{Catalog: tooltest.Catalog(large), Stateless: stateless})
		session := open(t, h, "")
		for _, test := range []struct {
			accept, body string
			status       int
			want         string
		}{
			{"application/json", listLine, 200, `"tools":[`},
			{"", listLine, 200, `"tools":[`},
			{"*/*", `{"jsonrpc":"2.0","id":7,`, 400, `{"jsonrpc":"2.0","error":{"code":-32700,`},
			{"*/*", ``, 400, `{"jsonrpc":"2.0","error":{"code":-32700,`},
			{"*/*", "[" + strings.Repeat(listLine+",", maxBatch) + listLine + "]", 400, "100 messages"},
			{"*/*", "[" + callLine(1, "large", "{}") + "," + callLine(2, "large", "{}") + "," + callLine(3, "large", "{}") + "]", 200, "the tool ran, with the outcome"},
		} {
			w := serve(t.Context(), h, Access{}, http.MethodPost, test.body, "Accept", test.accept, "Mcp-Session-Id", session)
			if w.Code != test.status || w.Header().Get("Content-Type") != "application/json" || !strings.Contains(w.Body.String(), test.want) {
				t.Errorf("%.80s: %d %.200s", test.body, w.Code, w.Body)
			}
		}
	}
}

func TestParamHeadersAreChecked(t *testing.T) {
	withHeader := func(property string) []*catalog.Tool {
		return []*catalog.Tool{tooltest.WithSchema(tooltest.Echo("echo", pluginsdk.Read), `{"type":"object","properties":{"site":`+property+`}}`)}
	}
	tools := tooltest.Catalog()
	h := NewHandler(t.Context(), HTTPConfig{Catalog: tools})
	call := func(arguments, want string, headers ...string) {
		t.Helper()
		headers = append(headers, "Mcp-Protocol-Version", firstSessionless, "Mcp-Method", "tools/call", "Mcp-Name", "echo")
		if w := serve(t.Context(), h, Access{}, http.MethodPost, sessionlessCall("echo", arguments, ""), headers...); !strings.Contains(w.Body.String(), want) {
			t.Errorf("%s with %q: %s", arguments, headers, w.Body)
		}
	}
	const ran, mismatch = "structuredContent", "header mismatch"
	call(`{}`, "unknown tool")
	tools.Set(catalog.Plugin, withHeader(`{"type":"string","x-mcp-header":"Site"}`))
	call(`{"site":"a"}`, ran, "Mcp-Param-Site", "a")
	call(`{"site":"ø"}`, ran, "Mcp-Param-Site", "=?base64?w7g=?=")
	call(`{}`, ran)
	call(`{"site":"a"}`, mismatch, "Mcp-Param-Site", "b")
	call(`{"site":"a"}`, mismatch)
	call(`{}`, mismatch, "Mcp-Param-Site", "a")

	for _, property := range []string{`{"type":"string"}`, `{"type":"string","x-mcp-header":"not a name"}`} {
		tools.Set(catalog.Plugin, withHeader(property))
		call(`{"site":"a"}`, ran)
		if list := openPipe(t, tools).ask(listLine, "site"); strings.Contains(list, `"x-mcp-header"`) {
			t.Error(list)
		}
	}
}

package server

import (
	"net/http"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

func TestABridgeTokenKeepsToItsScope(t *testing.T) {
	long := echoTool("hidden_"+strings.Repeat("x", 60), pluginsdk.Read)
	s := start(t, Config{StatelessMCP: true, Catalog: catalogOf(echoTool("shop_read", pluginsdk.Read), echoTool("shop_write", pluginsdk.Write), long)})
	for _, body := range []string{`{"tools":[]}`, `{"tools":"shop_*"}`, `{"tools":["a["]}`, `{"writes":"client"}`, `{"writes":true}`} {
		s.send(http.MethodPost, "/api/ai/bridge/tokens", body).expect(t, 400)
	}
	_, bridge := s.newBridgeToken(`{"tools":["shop_*"],"writes":"ask"}`)
	s.send(http.MethodGet, "/api/ai/bridge/tokens", "").expect(t, 200, `"tools":["shop_*"],"writes":"ask"`)

	bridge = append(bridge, "Content-Type", "application/json")
	for _, listed := range []answer{
		s.send(http.MethodGet, "/api/ai/actions", "", bridge...),
		s.send(http.MethodPost, "/mcp/", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, bridge...),
	} {
		if listed.expect(t, 200, "shop_read"); strings.Contains(listed.body, "hidden") || strings.Contains(listed.body, "shop_write") {
			t.Error(listed.body)
		}
	}
	for tool, status := range map[string]int{"shop_read": 200, "shop_write": 400, long.Name: 400, long.Alias(): 400} {
		s.send(http.MethodPost, "/api/ai/actions/invoke", `{"tool":"`+tool+`"}`, bridge...).expect(t, status)
	}
}

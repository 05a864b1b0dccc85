package mcpbridge

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// manyTools each have a schema of their own, and no JavaScript behind them.
func manyTools(count int) *catalog.Catalog {
	var tools []*catalog.Tool
	for i := range count {
		tools = append(tools, tooltest.WithSchema(tooltest.Echo(fmt.Sprint("tool", i), pluginsdk.Read),
			fmt.Sprintf(`{"type":"object","properties":{"count":{"type":"integer","maximum":%d},"label":{"type":"string"}},"required":["count"]}`, 10+i)))
	}
	return tooltest.Catalog(tools...)
}

func BenchmarkStartToFirstAnswer(b *testing.B) {
	for _, count := range []int{50, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			tools := manyTools(count)
			for b.Loop() {
				p := openPipe(b, tools)
				p.ask(callLine(1, "tool0", `{"count":6}`), "structuredContent")
				p.in.Close()
				p.expectEnd()
			}
		})
	}
}

func BenchmarkList(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint("first/", count), func(b *testing.B) {
			for b.Loop() {
				openPipe(b, manyTools(count)).ask(listLine, "tool99")
			}
		})
		b.Run(fmt.Sprint("again/", count), func(b *testing.B) {
			p := openPipe(b, manyTools(count))
			p.ask(listLine, "tool99")
			for b.Loop() {
				p.ask(listLine, "tool99")
			}
		})
	}
}

func BenchmarkCall(b *testing.B) {
	for _, size := range []int{100, 100 << 10, 4<<20 - 100} {
		line := callLine(1, "tool0", `{"count":6,"label":"`+strings.Repeat("x", size)+`"}`)
		b.Run(fmt.Sprint("stdio/", size), func(b *testing.B) {
			p := openPipe(b, manyTools(1))
			for b.Loop() {
				p.ask(line, `"structuredContent":{"count"`)
			}
		})
		for name, stateless := range map[string]bool{"session/": false, "stateless/": true} {
			b.Run(fmt.Sprint(name, size), func(b *testing.B) {
				h := NewHandler(b.Context(), HTTPConfig{Catalog: manyTools(1), Stateless: stateless})
				session := open(b, h, "")
				for b.Loop() {
					if w := request(b.Context(), h, http.MethodPost, "", session, line); w.Body.Len() < 2*size {
						b.Fatal(w.Body)
					}
				}
			})
		}
	}
}

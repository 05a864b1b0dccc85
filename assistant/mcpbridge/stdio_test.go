package mcpbridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

func callLine(id any, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

// pipe is an initialized stdio session, spoken by hand.
type pipe struct {
	t      testing.TB
	in     *io.PipeWriter
	out    *bufio.Reader
	stop   context.CancelFunc
	served chan error
	// greeting is the answer to initialize.
	greeting string
}

func openPipe(t testing.TB, tools *catalog.Catalog) *pipe {
	return openPipeWith(t, StdioConfig{Catalog: tools}, initialize)
}

func openPipeWith(t testing.TB, config StdioConfig, initialize string) *pipe {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	ctx, stop := context.WithCancel(t.Context())
	p := &pipe{t, in, bufio.NewReader(out), stop, make(chan error, 1), ""}
	go func() {
		p.served <- ServeStdio(ctx, config, serverIn, serverOut)
		serverOut.Close()
	}()
	t.Cleanup(func() { in.Close(); out.Close() })
	p.greeting = p.ask(initialize, `"name":"sidecar"`, `"tools":{"listChanged":true}`)
	return p
}

func (p *pipe) send(line string) {
	if _, err := io.WriteString(p.in, line+"\n"); err != nil {
		p.t.Error(err)
	}
}

// expect reads a line, which must hold each fragment.
func (p *pipe) expect(fragments ...string) string {
	p.t.Helper()
	line, err := p.out.ReadString('\n')
	for _, fragment := range fragments {
		if err != nil || !strings.Contains(line, fragment) {
			p.t.Fatalf("no %.200s in %.1000s (%v)", fragment, line, err)
		}
	}
	return line
}

func (p *pipe) ask(line string, fragments ...string) string {
	p.t.Helper()
	p.send(line)
	return p.expect(fragments...)
}

func (p *pipe) expectEnd() {
	p.t.Helper()
	if rest, _ := io.ReadAll(p.out); len(rest) > 0 {
		p.t.Errorf("more output: %s", rest)
	}
	if err := <-p.served; err != nil {
		p.t.Error(err)
	}
}

func constant(name string, origin catalog.Origin, result string) *catalog.Tool {
	tool := tooltest.New(name, pluginsdk.Read, func(context.Context, []byte) ([]byte, error) { return []byte(result), nil })
	tool.Origin = origin
	return tool
}

func TestResults(t *testing.T) {
	fail := tooltest.New("fail", pluginsdk.Read, func(context.Context, []byte) ([]byte, error) { return nil, errors.New("no") })
	p := openPipe(t, tooltest.Catalog(tooltest.Echo("echo", pluginsdk.Read), fail, constant("list", catalog.Plugin, `[1]`), constant("addon", catalog.Addon, `[1]`)))
	for line, want := range map[string]string{
		callLine(1, "echo", `{"n":12345678901234567890.10}`):                      `"result":{"content":[{"type":"text","text":"{\"n\":12345678901234567890.10}"}],"structuredContent":{"n":12345678901234567890.10}}}`,
		callLine(`"a\"b"`, "echo", `null`):                                        `"id":"a\"b","result":{"content":[{"type":"text","text":"{}"}]`,
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo"}}`: `"structuredContent":{}`,
		callLine(1, "list", `{}`):                                                 `"text":"[1]"}],"structuredContent":{"result":[1]}}}`,
		callLine(1, "addon", `{}`):                                                `"structuredContent":{"result":[1]}`,
		callLine(1, "fail", `{}`):                                                 `"structuredContent":{"ok":false,"error":"no"},"isError":true`,
		callLine(1, "changed", `{}`):                                              `"code":-32602`,
	} {
		p.ask(line, want)
	}
	large := `{"text":"` + strings.Repeat("x", 4<<20-11) + `"}`
	p.ask(callLine(1, "echo", large), `"structuredContent":`+large)
}

func TestABadLineIsAnsweredAndTheSessionGoesOn(t *testing.T) {
	p := openPipe(t, tooltest.Catalog(tooltest.Echo("echo", pluginsdk.Read)))
	const noID = `{"jsonrpc":"2.0","error"`
	for _, test := range [][3]string{
		{"[" + strings.Repeat("1,", maxBatch) + "1]", "100 messages", noID},
		{`hello`, `"code":-32700`, noID},
		{`{"jsonrpc":"2.0","id":7,"method":"pi`, `"code":-32700`, noID},
		{`{"jsonrpc":"2.0","id":7,"method":"ping"} {}`, `"code":-32700`, noID},
		{`{"id":"x","method":"ping"}`, `"code":-32600`, `"id":"x"`},
		{`[]`, `"code":-32600`, noID},
		{`{"jsonrpc":"2.0","id":8,"method":"nothing"}`, `"code":-32601`, `"id":8`},
		{callLine(9, "echo", `"`+strings.Repeat("x", maxMessage)+`"`), "16 MiB", `"id":9`},
		{"\n\r\n\uFEFF" + `{"jsonrpc":"2.0","id":10,"method":"ping"}` + "\r", `"result":{}`, `"id":10`},
	} {
		p.ask(test[0], test[1:]...)
	}
}

func TestABatchGetsOneAnswer(t *testing.T) {
	p := openPipe(t, tooltest.Catalog(tooltest.Echo("echo", pluginsdk.Read)))
	p.send(`[{"jsonrpc":"2.0","method":"notifications/initialized"}]`)
	line := p.ask("["+callLine(1, "echo", "{}")+",5,"+callLine(2, "echo", "{}")+","+callLine(2, "echo", "{}")+"]", `"id":1,"result"`, `"id":2,"result"`, "same id")
	var answers []any
	if err := json.Unmarshal([]byte(line), &answers); err != nil || len(answers) != 4 {
		t.Error(err, line)
	}
}

func TestCallsUnderWayAreAnsweredAtTheEnd(t *testing.T) {
	const listen = `{"jsonrpc":"2.0","id":2,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` +
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`
	for name, end := range map[string]func(*pipe){"input closes": func(p *pipe) { p.in.Close() }, "a signal": func(p *pipe) { p.stop() }} {
		t.Run(name, func(t *testing.T) {
			slow, started, release := tooltest.Held("slow", pluginsdk.Read)
			p := openPipe(t, tooltest.Catalog(slow))
			p.ask(listen, "acknowledged")
			p.send(callLine(1, "slow", "{}"))
			<-started
			end(p)
			p.expect(`"id":2`)
			close(release)
			p.expect(`"id":1`, `"structuredContent":{}}`)
			p.expectEnd()
		})
	}
}

func TestAClientThatQuitsCancelsItsCalls(t *testing.T) {
	for _, how := range []string{"closes both ends", "closes the input and signals"} {
		t.Run(how, func(t *testing.T) {
			out, serverOut, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer out.Close()
			defer serverOut.Close()
			ctx, signal := context.WithCancel(t.Context())
			defer signal()
			quit := signal
			if how == "closes both ends" {
				if runtime.GOOS == "windows" {
					t.Skip("only a write tells that a pipe is closed")
				}
				quit = func() { out.Close() }
			}
			endless, started, _ := tooltest.Held("endless", pluginsdk.Read)
			served := make(chan error)
			go func() {
				served <- ServeStdio(ctx, StdioConfig{Catalog: tooltest.Catalog(endless)}, strings.NewReader(initialize+"\n"+callLine(1, "endless", "{}")), serverOut)
			}()
			running := <-started
			(&pipe{t: t, out: bufio.NewReader(out)}).expect(`"name":"sidecar"`)
			quit()
			if err := <-served; err != nil || running.Err() == nil {
				t.Errorf("ended with %v, and the call with %v", err, running.Err())
			}
		})
	}
}

func TestACancelledCallStopsAndIsNotAnswered(t *testing.T) {
	slow, started, _ := tooltest.Held("slow", pluginsdk.Read)
	p := openPipe(t, tooltest.Catalog(slow))
	p.send(callLine(1, "slow", "{}"))
	running := <-started
	p.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	<-running.Done()
	p.in.Close()
	p.expectEnd()
}

func TestAClientThatStopsReadingEndsTheSession(t *testing.T) {
	out, closed := io.Pipe()
	out.Close()
	if err := ServeStdio(t.Context(), StdioConfig{Catalog: tooltest.Catalog()}, strings.NewReader(initialize), closed); !errors.Is(err, io.ErrClosedPipe) {
		t.Error(err)
	}
}

// Whatever comes in, the server ends with its input, and writes only JSON.
func FuzzStdio(f *testing.F) {
	f.Add([]byte(callLine(1, "echo", "{}") + "\n[" + callLine(`"a"`, "echo", "1") + `,{"jsonrpc":"2.0","id":1,"result":{}}]` + "\n" + `{"id":1e9,`))
	tools := tooltest.Catalog(tooltest.Echo("echo", pluginsdk.Read))
	f.Fuzz(func(t *testing.T, input []byte) {
		var out bytes.Buffer
		if err := ServeStdio(t.Context(), StdioConfig{Catalog: tools}, strings.NewReader(initialize+"\n"+string(input)), &out); err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(out.Bytes()) {
			if !json.Valid(line) {
				t.Fatalf("wrote %q", line)
			}
		}
	})
}

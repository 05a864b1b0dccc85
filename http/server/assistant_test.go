package server

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/chat"
	"github.com/pluginhost/pluginhost/assistant/chat/modeltest"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/http/token"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

const (
	chatPath   = "/api/ai/chat/stream"
	callsPath  = "/api/ai/calls/stream"
	replyPath  = "/api/ai/permission/reply"
	tokensPath = "/api/ai/bridge/tokens"
	saveCall   = `{"tool":"save","input":{"n":12345678901234567890.10,"s":"\ud800\n"}}`
)

// watchedTurn is an open stream of a turn's events.
type watchedTurn struct {
	t     testing.TB
	lines *bufio.Scanner
	drop  func()
}

func (s *running) beginTurn(path, body string) *watchedTurn {
	s.t.Helper()
	response, err := http.DefaultClient.Do(s.request("POST", path, body)) //nolint:bodyclose // closed by drop
	if err != nil || response.Header.Get("Content-Type") != "text/event-stream" {
		s.t.Fatal(response, err)
	}
	turn := &watchedTurn{s.t, bufio.NewScanner(response.Body), func() { response.Body.Close() }}
	s.t.Cleanup(turn.drop)
	return turn
}

// until skips to the next event of a type.
func (w *watchedTurn) until(want chat.EventType) chat.Event {
	w.t.Helper()
	for w.lines.Scan() {
		var event chat.Event
		if data, ok := strings.CutPrefix(w.lines.Text(), "data: "); ok && json.Unmarshal([]byte(data), &event) == nil && event.Type == want {
			return event
		}
	}
	w.t.Fatalf("the stream ended with no %s: %v", want, w.lines.Err())
	return chat.Event{}
}

func (s *running) reply(asked chat.Event, decision string, headers ...string) answer {
	return s.send("POST", replyPath, fmt.Sprintf(`{"sessionId":%q,"requestId":%q,"decision":%q}`, asked.SessionID, asked.RequestID, decision), headers...)
}

func (s *running) newBridgeToken(body string) (info token.Info, header []string) {
	var made struct {
		Info  token.Info
		Token string
	}
	s.send("POST", tokensPath, body).expect(s.t, 200).decode(s.t, &made)
	return made.Info, []string{"Authorization", "Bearer " + made.Token}
}

func TestNoPathRunsAWriteWithoutItsOwnApproval(t *testing.T) {
	var writes atomic.Int32
	save := func(digest string) []*catalog.Tool {
		tool := tooltest.New("save", pluginsdk.Write, func(context.Context, []byte) ([]byte, error) { writes.Add(1); return []byte(`{}`), nil })
		tool.Digest = digest
		return []*catalog.Tool{tool}
	}
	outcomes := make(chan catalog.Outcome, 1)
	tools := catalog.New(func(record catalog.Record) { outcomes <- record.Outcome })
	tools.Set(catalog.Plugin, save("1"))
	s := start(t, Config{Catalog: tools, StatelessMCP: true})
	expect := func(outcome catalog.Outcome, count int32) {
		t.Helper()
		if got := <-outcomes; got != outcome || writes.Load() != count {
			t.Fatalf("%s with %d writes, want %s with %d", got, writes.Load(), outcome, count)
		}
	}
	ask := func() chat.Event { return s.beginTurn(callsPath, saveCall).until(chat.PermissionRequest) }
	_, bridge := s.newBridgeToken("")

	for _, credential := range [][]string{nil, bridge} {
		s.send("POST", "/api/ai/actions/invoke", saveCall, credential...).expect(t, 400, "approval")
		expect(catalog.Denied, 0)
		s.send("POST", "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"save"}}`,
			append([]string{"Content-Type", "application/json", "Accept", "*/*"}, credential...)...).expect(t, 200, "-32602")
		expect(catalog.Denied, 0)
	}

	first := ask()
	if !strings.HasSuffix(saveCall, `"input":`+string(first.Input)+"}") || first.Permission != "save" || first.Plugin != "com.example.test" {
		t.Errorf("asked %+v", first)
	}
	s.reply(first, "once", bridge...).expect(t, 401)
	s.reply(first, "yes").expect(t, 400)
	s.reply(first, "always").expect(t, 200)
	expect(catalog.OK, 1)

	second := ask()
	s.reply(first, "once").expect(t, 404)
	s.reply(chat.Event{SessionID: first.SessionID, RequestID: second.RequestID}, "once").expect(t, 404)
	s.reply(second, "reject").expect(t, 200)
	s.reply(second, "once").expect(t, 404)
	expect(catalog.Rejected, 1)

	dropped := s.beginTurn(callsPath, saveCall)
	late := dropped.until(chat.PermissionRequest)
	dropped.drop()
	expect(catalog.Rejected, 1)
	s.reply(late, "once").expect(t, 404)

	beforeReload := ask()
	tools.Set(catalog.Plugin, save("2"))
	s.reply(beforeReload, "once").expect(t, 200)
	expect(catalog.Refused, 1)
}

func TestAnApprovalIsOnDiskBeforeItsCallRuns(t *testing.T) {
	state := t.TempDir()
	save := tooltest.New("save", pluginsdk.Write, func(context.Context, []byte) ([]byte, error) {
		return os.ReadFile(filepath.Join(state, "audit", "events.jsonl")) // one line, which is JSON
	})
	save.Digest = "d1"
	tools := tooltest.Catalog(save)
	tools.OnApproval = audit.Open(state, slog.Default()).Approval
	s := start(t, Config{Catalog: tools})
	turn := s.beginTurn(callsPath, saveCall)
	s.reply(turn.until(chat.PermissionRequest), "once").expect(t, 200)
	const want = `"event":"approve","interface":"console","who":"owner","kind":"plugin","subject":"com.example.test","tool":"save","detail":"d1"}`
	if seen := string(turn.until(chat.ToolResult).Result); !strings.HasSuffix(seen, want) {
		t.Errorf("the tool saw %s", seen)
	}
}

func TestChatOverHTTP(t *testing.T) {
	llm := modeltest.Start(t, modeltest.Calls("save", `{"n":1}`), modeltest.Text("Saved."), modeltest.Status(401, modeltest.Key))
	s := start(t, Config{Model: llm.Client()})
	turn := s.beginTurn(chatPath, `{"message":"Save it"}`)
	asked := turn.until(chat.PermissionRequest)
	next := fmt.Sprintf(`{"message":"More","sessionId":%q}`, asked.SessionID)
	s.send("POST", chatPath, next).expect(t, 409)
	s.reply(asked, "once").expect(t, 200)
	if decision, text := turn.until(chat.PermissionResolved).Decision, turn.until(chat.Text).Text; decision != "once" || text != "Saved." {
		t.Error(decision, text)
	}
	turn.until(chat.Done)
	if failed := s.send("POST", chatPath, next).expect(t, 200, `"type":"error"`, "SIDECAR_API_KEY", `"type":"done"`); strings.Contains(failed.body, modeltest.Key) {
		t.Error(failed.body)
	}
	s.send("POST", chatPath, `{"message":"Hi","sessionId":"unknown"}`).expect(t, 404)
	s.send("POST", chatPath, `{"message":" "}`).expect(t, 400, "not empty")
	s.send("POST", callsPath, `{"tool":"unknown"}`).expect(t, 400, "unknown tool")
	s.send("POST", replyPath, `{}`).expect(t, 400, "required")
	start(t, Config{}).send("POST", chatPath, `{"message":"Hi"}`).expect(t, 503, "--model")
}

func TestOpenTurnsDoNotHoldUpAStop(t *testing.T) {
	thinking := func(w http.ResponseWriter, r *http.Request) {
		modeltest.Stream(modeltest.Delta(`{"content":"Hm"}`))(w, r)
		<-r.Context().Done()
	}
	s := start(t, Config{Model: modeltest.Start(t, thinking).Client(), DrainTimeout: time.Hour})
	chatting, asking := s.beginTurn(chatPath, `{"message":"Hi"}`), s.beginTurn(callsPath, saveCall)
	chatting.until(chat.Text)
	asking.until(chat.PermissionRequest)
	s.shutDown()
	if message, outcome := chatting.until(chat.Error).Message, asking.until(chat.ToolResult).Outcome; !strings.Contains(message, "shutting down") || outcome != catalog.Rejected {
		t.Error(message, outcome)
	}
}

func TestBridgeTokens(t *testing.T) {
	s := start(t, Config{})
	s.send("GET", tokensPath, "").expect(t, 200, "[]")
	for _, body := range []string{`{"days":0}`, `{"days":366}`, `{"days":1.5}`, `{"days":1e30}`, `{"days":"7"}`, `{"name":"a\nb"}`} {
		s.send("POST", tokensPath, body).expect(t, 400)
	}
	info, bridge := s.newBridgeToken(`{"name":"CI","projectId":"p1"}`)
	if info.Name != "CI" || info.ExpiresAt.Sub(info.CreatedAt) != 30*24*time.Hour {
		t.Errorf("%+v", info)
	}
	if listed := s.send("GET", tokensPath, "").expect(t, 200, info.ID); strings.Contains(listed.body, "sha256") {
		t.Error(listed.body)
	}
	s.send("GET", "/api/ai/actions", "", bridge...).expect(t, 200, "echo")
	s.send("POST", "/api/ai/actions/invoke", `{"tool":"echo"}`, bridge...).expect(t, 200)
	for _, route := range [][2]string{{"GET", tokensPath}, {"POST", tokensPath}, {"DELETE", tokensPath + "/" + info.ID}, {"POST", chatPath}, {"POST", callsPath}, {"GET", "/metrics"}} {
		s.send(route[0], route[1], `{"tool":"echo"}`, bridge...).expect(t, 401, "bridge token opens only")
	}
	s.send("DELETE", tokensPath+"/"+info.ID, "").expect(t, 200, "message")
	s.send("DELETE", tokensPath+"/"+info.ID, "").expect(t, 404)
	s.send("GET", "/api/ai/actions", "", bridge...).expect(t, 401)
}

func TestAStreamCarriesProgressAndCanBeRetried(t *testing.T) {
	llm := modeltest.Start(t, modeltest.Status(500, ""), modeltest.Calls("plugin_com_example_lathe_turn", ""), modeltest.Text("Turned."))
	s := startSite(t, Config{Model: llm.Client()})
	s.add("testdata/console.txtar")
	s.send("PUT", pluginsPath+"/com.example.lathe", `{"enabled":true}`).expect(t, 200)
	failed := s.beginTurn(chatPath, `{"message":"Turn it"}`).until(chat.Done)
	retry := fmt.Sprintf(`{"retry":true,"sessionId":%q}`, failed.SessionID)
	turn := s.beginTurn(chatPath, retry)
	s.reply(turn.until(chat.PermissionRequest), "once").expect(t, 200)
	if progress := turn.until(chat.Progress); *progress.Done != 3 || progress.Total != 4 || progress.CallID != "call_0" {
		t.Errorf("%+v", progress)
	}
	s.send("POST", invokePath, `{"tool":"plugin_com_example_lathe_release"}`).expect(t, 200)
	if answered := turn.until(chat.Done); !failed.CanRetry || answered.CanRetry {
		t.Error(failed, answered)
	}
	s.send("POST", chatPath, retry).expect(t, 409, "no unanswered turn")
}

func TestAStopWaitsForAWriteThatTheConsoleApproved(t *testing.T) {
	var finished atomic.Bool
	var s *running
	began := make(chan struct{})
	s = start(t, Config{DrainTimeout: time.Hour, Catalog: tooltest.Catalog(tooltest.New("save", pluginsdk.Write, func(context.Context, []byte) ([]byte, error) {
		close(began)
		<-s.stopping.Done()
		time.Sleep(50 * time.Millisecond) // ample for a stop that has no connection to wait for
		finished.Store(true)
		return []byte(`{}`), nil
	}))})
	var started struct{ SessionID string }
	s.send("POST", "/api/console/calls", saveCall).expect(t, 202).decode(t, &started)
	var page struct{ Events []chat.Event }
	for ; len(page.Events) < 3; time.Sleep(time.Millisecond) {
		s.send("GET", "/api/console/transcripts/"+started.SessionID, "").expect(t, 200).decode(t, &page)
	}
	if !strings.HasSuffix(saveCall, `"input":`+string(page.Events[2].Input)+"}") {
		t.Errorf("asked about %s", page.Events[2].Input)
	}
	s.reply(page.Events[2], "once").expect(t, 200)
	<-began
	http.DefaultClient.CloseIdleConnections()
	if s.shutDown(); !finished.Load() {
		t.Error("the server stopped first")
	}
}

package mcpbridge

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/approval"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

const initializeToAsk = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{"elicitation":{}},"clientInfo":{"name":"test","version":"1"}}}`

// shop has the write tool "save", and keeps a trail of approvals, runs and outcomes.
type shop struct {
	*catalog.Catalog
	mu    sync.Mutex
	trail []string
}

func newShop() *shop {
	s := &shop{}
	s.Catalog = catalog.New(func(record catalog.Record) { s.note(string(record.Outcome)) })
	s.OnApproval = func(catalog.Record) { s.note("approved") }
	s.load("1")
	return s
}

func (s *shop) load(digest string) {
	save := tooltest.WithSchema(tooltest.New("save", pluginsdk.Write, func(_ context.Context, arguments []byte) ([]byte, error) {
		s.note(string(arguments))
		return []byte(`{"saved":true}`), nil
	}), `{"type":"object","properties":{"unit":{"type":"string","default":"mm"}}}`)
	save.Digest = digest
	s.Set(catalog.Plugin, []*catalog.Tool{save, tooltest.Echo("echo", pluginsdk.Read)})
}

func (s *shop) note(step string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trail = append(s.trail, step)
}

func (s *shop) expect(t *testing.T, want ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.trail, want) {
		t.Errorf("the trail is %q, want %q", s.trail, want)
	}
	s.trail = nil
}

func TestAWriteIsAskedAtEveryVersionOverEveryTransport(t *testing.T) {
	for _, version := range []string{"2025-06-18", "2025-11-25", "2026-07-28"} {
		for _, over := range []string{"stdio", "http", "stateless"} {
			t.Run(version+"/"+over, func(t *testing.T) { testAsking(t, version, over) })
		}
	}
}

func testAsking(t *testing.T, version, over string) {
	tools := newShop()
	var transport mcp.Transport
	if over == "stdio" {
		transport = overStdio(t, StdioConfig{Catalog: tools.Catalog, Writes: AskForWrites})
	} else {
		transport = overHTTP(t, HTTPConfig{Catalog: tools.Catalog, Stateless: over == "stateless"}, Access{Who: "tester", Writes: AskForWrites}, 1)
		transport.(*mcp.StreamableClientTransport).DisableStandaloneSSE = true
	}
	actions := make(chan string, 1)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			if shown := request.Params.Message; !strings.Contains(shown, `"part": "a\u200bb"`) || !strings.Contains(shown, `"unit": "mm"`) || !strings.Contains(shown, "Run save once?") {
				t.Errorf("the question is %s", shown)
			}
			return &mcp.ElicitResult{Action: <-actions}, nil
		},
	})
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	list, err := session.ListTools(t.Context(), nil)
	instructions := session.InitializeResult().Instructions
	if over == "stateless" && version < firstSessionless {
		if err != nil || len(list.Tools) != 1 || !strings.Contains(instructions, "--stateless-mcp") {
			t.Errorf("a client that cannot be asked got %+v, %v and %q", list, err, instructions)
		}
		return
	}
	if err != nil || len(list.Tools) != 2 || instructions != "" {
		t.Fatalf("%+v, %v, %q", list, err, instructions)
	}
	for _, action := range []string{"accept", "decline", "cancel", "accept"} {
		actions <- action
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "save", Arguments: map[string]string{"part": "a\u200bb"}})
		if err != nil || result.IsError != (action != "accept") {
			t.Fatalf("%s: %+v, %v", action, result, err)
		}
		if action == "accept" {
			tools.expect(t, "approved", "{\"part\":\"a\u200bb\",\"unit\":\"mm\"}", "ok")
		} else {
			tools.expect(t, "rejected")
		}
	}
}

func TestWhoIsOfferedWhat(t *testing.T) {
	send := tooltest.Echo("send", pluginsdk.Write)
	send.Origin = catalog.Addon
	long := tooltest.Echo("long_"+strings.Repeat("x", 60), pluginsdk.Read)
	urlOnly := strings.Replace(initializeToAsk, `{}`, `{"url":{}}`, 1)
	for _, test := range []struct {
		config                     StdioConfig
		initialize, listed, advice string
	}{
		{StdioConfig{}, initializeToAsk, "long send", "--writes ask"},
		{StdioConfig{Writes: AskForWrites}, initializeToAsk, "long save send", ""},
		{StdioConfig{Writes: AskForWrites}, initialize, "long", "--writes client"},
		{StdioConfig{Writes: AskForWrites}, urlOnly, "long", "--writes client"},
		{StdioConfig{Writes: ClientConfirmsWrites}, initialize, "long save send", ""},
		{StdioConfig{Writes: ClientConfirmsWrites, Tools: policy.Selection{"sa*"}}, initialize, "save", ""},
		{StdioConfig{Tools: policy.Selection{long.Alias()}}, initialize, "", ""},
	} {
		test.config.Catalog = tooltest.Catalog(long, tooltest.Echo("save", pluginsdk.Write), send)
		p := openPipeWith(t, test.config, test.initialize)
		if !strings.Contains(p.greeting, test.advice) || test.advice == "" && strings.Contains(p.greeting, "instructions") {
			t.Errorf("%+v: %s", test, p.greeting)
		}
		list := p.ask(listLine)
		for short, name := range map[string]string{"long": long.Alias(), "save": "save", "send": "send"} {
			offered := strings.Contains(test.listed, short)
			switch {
			case strings.Contains(list, `"name":"`+name) != offered:
				t.Errorf("%+v: %s", test, list)
			case !offered:
				p.ask(callLine(1, name, "{}"), "-32602")
			case test.config.Writes != AskForWrites:
				p.ask(callLine(1, name, "{}"), `"structuredContent":{}}`)
			}
		}
	}
}

var questionID = regexp.MustCompile(`"(?:id|requestState)":"(\w+)"`)

func answerLine(question, rest string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,%s}`, questionID.FindStringSubmatch(question)[1], rest)
}

const accepting = `"result":{"action":"accept"}`

func TestAQuestionThatIsNotAcceptedRunsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tools := newShop()
		p := openPipeWith(t, StdioConfig{Catalog: tools.Catalog, Writes: AskForWrites}, initializeToAsk)
		ask := func() string { return p.ask(callLine(1, "save", "{}"), "elicitation/create") }
		for answer, want := range map[string]string{
			`"error":{"code":-32601,"message":"no forms"}`: "could not ask the user, so the call did not run: no forms",
			`"result":{"action":"ACCEPT"}`:                 "did not approve",
			`"result":{"Action":"accept"}`:                 "did not approve",
			`"result":true`:                                "did not approve",
		} {
			p.ask(answerLine(ask(), answer), want, `"isError":true`)
			tools.expect(t, "rejected")
		}

		question := ask()
		time.Sleep(approval.Timeout)
		p.expect("notifications/cancelled")
		p.expect("within 5 minutes")
		p.send(answerLine(question, accepting))
		tools.expect(t, "rejected")

		question = ask()
		p.ask(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`, "notifications/cancelled")
		p.send(answerLine(question, accepting))
		synctest.Wait()
		tools.expect(t, "rejected")

		question = ask()
		tools.load("2")
		time.Sleep(time.Second)
		p.expect("list_changed")
		p.ask(answerLine(question, accepting), "code changed")
		tools.expect(t, "approved", "refused")

		ask()
		p.in.Close()
		p.expect("notifications/cancelled")
		p.expect("withdrawn")
		p.expectEnd()
		tools.expect(t, "rejected")
	})
}

func TestOnlyItsOwnSessionAnswersAQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tools := newShop()
		h := NewHandler(t.Context(), HTTPConfig{Catalog: tools.Catalog})
		post := func(method, who, session, accept, body string) *recorded {
			return serve(t.Context(), h, Access{Who: who, Writes: AskForWrites}, method, body, "Mcp-Session-Id", session, "Accept", accept)
		}
		connect := func(who string) string {
			return post(http.MethodPost, who, "", "*/*", initializeToAsk).Header().Get("Mcp-Session-Id")
		}
		mine, sibling, other := connect("a"), connect("a"), connect("b")
		if body := post(http.MethodPost, "a", mine, "application/json", callLine(1, "save", "{}")).Body.String(); !strings.Contains(body, "must accept text/event-stream") {
			t.Error(body)
		}
		tools.expect(t, "rejected")

		go post(http.MethodPost, "a", mine, "*/*", callLine(1, "save", "{}"))
		synctest.Wait()
		h.questions.mu.Lock()
		answer := answerLine(`"id":"`+h.questions.byWho["a"][0].id+`"`, accepting)
		h.questions.mu.Unlock()
		post(http.MethodPost, "a", sibling, "*/*", answer)
		post(http.MethodPost, "b", other, "*/*", answer)
		post(http.MethodPost, "b", mine, "*/*", answer)
		synctest.Wait()
		tools.expect(t)
		post(http.MethodDelete, "a", mine, "*/*", "")
		synctest.Wait()
		tools.expect(t, "rejected")
	})
}

func sessionlessCall(tool, arguments, more string) string {
	return callLine(1, tool, arguments+more+`,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}`)
}

func TestARequestStateWorksOnceForItsOwnCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tools := newShop()
		h := NewHandler(t.Context(), HTTPConfig{Catalog: tools.Catalog})
		call := func(who, arguments, more, want string) string {
			t.Helper()
			body := serve(t.Context(), h, Access{Who: who, Writes: AskForWrites}, http.MethodPost, sessionlessCall("save", arguments, more),
				"Mcp-Protocol-Version", firstSessionless, "Mcp-Method", "tools/call", "Mcp-Name", "save").Body.String()
			if !strings.Contains(body, want) {
				t.Fatalf("no %s in %s", want, body)
			}
			return body
		}
		ask := func() string { return questionID.FindStringSubmatch(call("a", `{"n":1}`, "", "input_required"))[1] }
		accepted := func(state string) string {
			return `,"requestState":"` + state + `","inputResponses":{"approval":{"action":"accept"}}`
		}
		const unknown = `"code":-32602,"message":"the requestState is altered, expired or already used`

		state := ask()
		call("a", `{"n":1}`, accepted(""), "input_required")
		tools.expect(t)
		call("a", `{"n":1}`, accepted(state[1:]+"A"), unknown)
		call("b", `{"n":1}`, accepted(state), unknown)
		tools.expect(t, "rejected", "rejected")
		call("a", `{"n":1}`, accepted(state), `"resultType":"complete"`)
		tools.expect(t, "approved", `{"n":1,"unit":"mm"}`, "ok")
		call("a", `{"n":1}`, accepted(state), unknown)

		state = ask()
		call("a", `{"n":2}`, accepted(state), "other arguments")
		call("a", `{"n":1}`, accepted(state), unknown)

		state = ask()
		call("a", `{"n":1}`, `,"requestState":"`+state+`"`, "input_required")
		call("a", `{"n":1}`, accepted(state), unknown)

		state = ask()
		tools.load("2")
		call("a", `{"n":1}`, accepted(state), "code that has since changed")

		state = ask()
		for range maxQuestions {
			ask()
		}
		call("a", `{"n":1}`, accepted(state), unknown)

		state = ask()
		time.Sleep(approval.Timeout)
		synctest.Wait()
		call("a", `{"n":1}`, accepted(state), unknown)
		tools.expect(t, slices.Repeat([]string{"rejected"}, 7)...)
		if h.questions.anyOpen("a") {
			t.Error("expired questions are kept")
		}
	})
}

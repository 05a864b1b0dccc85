package model_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/assistant/chat/model"
	mt "github.com/pluginhost/pluginhost/assistant/chat/modeltest"
)

func complete(t *testing.T, client *model.Client, history ...model.Message) (model.Reply, error) {
	t.Helper()
	var streamed strings.Builder
	reply, err := client.Complete(t.Context(), append([]model.Message{{Role: model.User, Content: "hi"}}, history...), nil,
		model.Listener{Text: func(text string) { streamed.WriteString(text) }, Waiting: func(string) {}})
	if err == nil && streamed.String() != reply.Content {
		t.Errorf("streamed %q, but the reply is %q", streamed.String(), reply.Content)
	}
	return reply, err
}

func fragments(reason string, calls ...string) http.HandlerFunc {
	var events []string
	for _, call := range calls {
		events = append(events, mt.Fragment(call))
	}
	return mt.Stream(append(events, mt.Finish(reason), mt.Done)...)
}

func TestQuirksOfRealServers(t *testing.T) {
	const one = `{"index":0,"id":"a","function":{"name":"f","arguments":"{\"x\":1}"}}`
	for name, test := range map[string]struct {
		step http.HandlerFunc
		want string
	}{
		"interleaved by index": {fragments("tool_calls",
			`{"index":0,"id":"a","function":{"name":"f","arguments":""}}`, `{"index":1,"id":"b","function":{"name":"g","arguments":"{\"y\""}}`,
			`{"index":0,"function":{"arguments":"{\"x\":1}"}}`, `{"index":1,"id":null,"function":{"name":null,"arguments":":2}"}}`), `f{"x":1} g{"y":2}`},
		"no index": {fragments("tool_calls",
			`{"id":"a","function":{"name":"f","arguments":"{\"x\""}}`, `{"function":{"arguments":":1}"}}`, `{"id":"b","function":{"name":"f"}}`), `f{"x":1} f{}`},
		"repeated index": {fragments("tool_calls", one,
			`{"index":0,"id":"b","function":{"name":"f","arguments":"{\"x\""}}`, `{"index":0,"function":{"arguments":":2}"}}`), `f{"x":1} f{"x":2}`},
		"no ids": {fragments("tool_calls",
			`{"index":0,"id":"","function":{"name":"f","arguments":"{\"x\":1}"}}`, `{"index":0,"function":{"name":"f","arguments":"{\"x\":2}"}}`,
			`{"index":0,"function":{"name":"g"}}`, `{"index":0,"function":{"name":"h"}}`), `f{"x":1} f{"x":2} g{} h{}`},
		"one id for two calls": {fragments("tool_calls", one, `{"index":1,"id":"a","function":{"name":"g","arguments":"{}"}}`), `f{"x":1} g{}`},
		"one id and no index":  {fragments("tool_calls", `{"id":"a","function":{"name":"f"}}`, `{"id":"a","function":{"arguments":"{}"}}`, `{"id":"a","function":{"name":"g"}}`), `f{} g{}`},
		"a call sent twice":    {fragments("tool_calls", one, one), `f{"x":1}`},
		"id and name on every piece": {fragments("tool_calls", `{"index":0,"id":"a","function":{"name":"f","arguments":"{\"x\":"}}`,
			`{"index":0,"id":"a","function":{"name":"f","arguments":"{}}"}}`, `{"index":0,"id":"a","function":{"name":"f","arguments":""}}`), `f{"x":{}}`},
		"name in pieces":     {fragments("tool_calls", `{"index":0,"id":"a","function":{"name":"get_"}}`, `{"index":0,"function":{"name":"time"}}`), `get_time{}`},
		"stop despite calls": {fragments("stop", one), `f{"x":1}`},
		"an empty fragment":  {fragments("tool_calls", one, `{"index":1,"function":{"arguments":""}}`), `f{"x":1}`},
		"empty and null arguments": {fragments("tool_calls", `{"id":"a","function":{"name":"f","arguments":" "}}`,
			`{"id":"b","function":{"name":"f","arguments":null}}`, `{"id":"c","function":{"name":"f","arguments":"null"}}`), `f{} f{} f{}`},
		"arguments as an object": {fragments("tool_calls", `{"id":"a","function":{"name":"f","arguments":{"n":12345678901234567890.10}}}`), `f{"n":12345678901234567890.10}`},
		"broken arguments":       {fragments("tool_calls", `{"id":"a","function":{"name":"f","arguments":"{x:"}}`), `f{x:`},
		"a character split between pieces": {fragments("tool_calls", `{"id":"a","function":{"name":"f","arguments":"{\"x\":\"\\ud83d"}}`,
			`{"function":{"arguments":"\\ude00\"}"}}`), `f{"x":"\ud83d\ude00"}`},
		"no finish reason": {mt.Stream(mt.Fragment(one), mt.Done), `f{"x":1}`},
		"no [DONE]":        {mt.Stream(mt.Fragment(one), strings.TrimSpace(mt.Finish("tool_calls"))), `f{"x":1}`},
		"cut off":          {fragments("length", one), `f{"x":1} cut off`},
		"filtered":         {fragments("content_filter", one), `f{"x":1} cut off`},
		"comments, CRLF, usage and null errors": {mt.Stream(strings.Repeat(": working\r\n\r\n", 1000), "event: message\r\n",
			`data:{"error":null,"choices":[{"delta":{"content":"Hi","tool_calls":null}}]}`+"\r\n\r\n", `data: {"choices":[],"usage":{}}`+"\n\ndata:\n\n", "data: [DONE]"), "Hi"},
		"data on several lines":    {mt.Stream("data: {\"choices\":\r\n: wait\r\ndata:  [{\"delta\":\r\ndata:\r\ndata: {\"content\":\"Hi\"}}]}\r\n\r\n", mt.Done), "Hi"},
		"several lines at the end": {mt.Stream("data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"},\ndata: \"finish_reason\":\"stop\"}]}"), "Hi"},
		"no blank lines":           {mt.Stream(strings.Repeat(strings.TrimSpace(mt.Delta(`{"content":"Hi"}`))+"\n", 2), mt.Done), "HiHi"},
		"reasoning of odd shapes":  {mt.Stream(mt.Delta(`{"content":"Hi","reasoning":{},"reasoning_details":[1,{"type":[]}]}`), mt.Done), "Hi"},
		"content in parts":         {mt.Stream(mt.Delta(`{"content":[{"type":"thinking"},{"type":"text","text":"Hi"}]}`), mt.Done), "Hi"},
		"no stream at all":         {mt.Status(200, "{\n"+`"choices":[{"message":{"content":"Hi","tool_calls":[`+one+`]},"finish_reason":"stop"}]`+"\n}"), `Hi f{"x":1}`},
	} {
		t.Run(name, func(t *testing.T) {
			reply, err := complete(t, mt.Start(t, test.step).Client())
			if err != nil {
				t.Fatal(err)
			}
			got, ids := []string{reply.Content}, []string{""}
			for _, call := range reply.Calls {
				if slices.Contains(ids, call.ID) {
					t.Errorf("the id %q is empty or repeated", call.ID)
				}
				got, ids = append(got, call.Name+string(call.Arguments)), append(ids, call.ID)
			}
			if reply.CutOff {
				got = append(got, "cut off")
			}
			if got := strings.TrimSpace(strings.Join(got, " ")); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestUnknownFieldsGoBack(t *testing.T) {
	const extra = `"extra_content":{"google":{"thought_signature":"c2ln"}}`
	server := mt.Start(t, mt.Stream(mt.Delta(`{"reasoning_content":"Hm."}`), mt.Fragment(`{"index":0,"id":"a","function":{"name":"f","arguments":"{x"},`+extra+`}`),
		mt.Fragment(`{"index":0,"extra_content":null}`), mt.Done), mt.Text("Done."))
	reply, err := complete(t, server.Client())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := complete(t, server.Client(), reply.Message, model.Message{Role: model.ToolResult, CallID: "a", Content: "{}"}); err != nil {
		t.Fatal(err)
	}
	sent := server.Requests()[1]
	for _, want := range []string{`"reasoning_content":"Hm.","tool_calls":[{"id":"a","type":"function","function":{"name":"f","arguments":"{}"},` + extra + `}]`, `"model":"scripted"`, `"stream":true`} {
		if !strings.Contains(sent.Body, want) {
			t.Errorf("no %s in %s", want, sent.Body)
		}
	}
	if strings.Contains(sent.Body, `"tools"`) || sent.Header.Get("Authorization") != "Bearer "+mt.Key {
		t.Errorf("an empty list of tools, or no key: %+v", sent)
	}
}

func TestFailuresSayWhatToDoAndHideTheKey(t *testing.T) {
	call := mt.Fragment(`{"index":0,"id":"a","function":{"name":"f","arguments":"{}"}}`)
	var flood []string
	for i := range 200 {
		flood = append(flood, fmt.Sprintf(`{"index":%d,"function":{"name":"f"}}`, i))
	}
	for name, test := range map[string]struct {
		step http.HandlerFunc
		want string
	}{
		"401":                  {mt.Status(401, `{"error":{"message":"Incorrect API key: sk-test***cdef"}}`), "401 Unauthorized: it does not accept the key in SIDECAR_API_KEY"},
		"404":                  {mt.Status(404, `{"error":"model \"x\" not found"}`), `(model "x" not found): check --model`},
		"a long wait":          {mt.Busy(429, "70"), "429 Too Many Requests (Slow down): a rate limit or quota is used up, so try again in 70 s"},
		"a wait until a date":  {mt.Busy(503, time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)), "try again in 3"},
		"no credit":            {mt.Status(429, `{"error":{"message":"Pay up","code":"insufficient_quota"}}`), "(Pay up)"},
		"a provider's cause":   {mt.Status(400, `{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"bad schema\"}}"}}}`), "(Provider returned error: bad schema)"},
		"a cause as text":      {mt.Status(502, `{"error":{"message":"Provider returned error","metadata":{"raw":"down `+mt.Key+`"}}}`), "(Provider returned error: down ***)"},
		"busy after some text": {mt.Stream(mt.Delta(`{"content":"So"}`), `data: {"error":{"code":503,"message":"gone"}}`+"\n\n"), "reported an error (gone)"},
		"the key quoted":       {mt.Status(500, "bad\n\x1b[2J Bearer "+mt.Key), `(bad \u001b[2J Bearer ***)`},
		"the key at the cut":   {mt.Status(500, strings.Repeat("x", 390)+mt.Key), "x***)"},
		"an error event":       {mt.Stream(": hi\n\n", call, `data: {"error":{"message":"out of memory `+mt.Key+`"}}`+"\n\n", mt.Done), "reported an error (out of memory ***)"},
		"an error with 200":    {mt.Status(200, `{"object":"error","message":"too long"}`), "reported an error (too long)"},
		"an error field":       {mt.Stream(`error: {"code":400,"message":"context full"}`+"\n\n", mt.Done), "reported an error (context full)"},
		"a clean end too soon": {mt.Stream(call), "dropped the connection"},
		"half an event":        {mt.Stream(call, `data: {"choices":[{"del`), "dropped the connection"},
		"more after the end":   {mt.Stream(call, mt.Finish("tool_calls"), mt.Fragment(`{"index":1,"id":"b","function":{"name":"f"}}`)), "dropped the connection"},
		"a broken connection":  {func(w http.ResponseWriter, r *http.Request) { mt.Stream(call)(w, r); panic(http.ErrAbortHandler) }, "dropped the connection"},
		"no response":          {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "cannot be reached"},
		"a web page":           {mt.Status(200, "<!doctype html>"), "usually ends in /v1"},
		"other JSON":           {mt.Status(200, `{"status":"ok"}`), "usually ends in /v1"},
		"a broken event":       {mt.Stream(call, "data: {oops\n\n", mt.Done), "did not answer with a chat completion"},
		"a redirect": {func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/moved", http.StatusTemporaryRedirect)
		}, "redirect"},
		"a flood of calls": {fragments("tool_calls", flood...), "more than 128 tool calls"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := complete(t, mt.Start(t, test.step).Client())
			if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "sk-test") {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

func TestAServerThatIsDown(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	client, err := model.New(model.Config{Model: "m", BaseURL: strings.Replace(gone.URL, "//", "//me:hunter2@", 1) + "/v1"})
	if err != nil {
		t.Fatal(err)
	}
	if _, err = complete(t, client); err == nil || !strings.Contains(err.Error(), "check that it is running") || strings.Contains(err.Error(), "hunter2") {
		t.Error(err)
	}
}

func TestASilentServer(t *testing.T) {
	for _, start := range []http.HandlerFunc{mt.Stream(), mt.Stream(mt.Delta(`{"content":"So"}`), ": still here\n\n")} {
		server := mt.Start(t, func(w http.ResponseWriter, r *http.Request) { start(w, r); <-r.Context().Done() })
		client, _ := model.New(model.Config{Model: "m", BaseURL: server.BaseURL + "/chat/completions/", Timeout: 100 * time.Millisecond})
		if _, err := complete(t, client); err == nil || !strings.Contains(err.Error(), "sent nothing for 100ms") {
			t.Error(err)
		}
	}
}

func TestConfig(t *testing.T) {
	for _, config := range []model.Config{{}, {Model: "m"}, {BaseURL: "http://127.0.0.1/v1"}} {
		if _, err := model.New(config); !errors.Is(err, model.ErrNotSet) {
			t.Errorf("%+v: %v", config, err)
		}
	}
	for _, config := range []model.Config{{BaseURL: "localhost:11434/v1"}, {BaseURL: "http://127.0.0.1/v1#secret"}, {APIKey: "k", Headers: []string{"secret"}}, {APIKey: "k", Headers: []string{"a b: secret"}}, {APIKey: "secret\nmore"}} {
		config.Model = "m"
		if _, err := model.New(config); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: %v", config, err)
		}
	}
}

func TestReasoningGoesBackUnderItsOwnNames(t *testing.T) {
	server := mt.Start(t, mt.Stream(
		mt.Delta(`{"reasoning":"Let ","reasoning_details":[{"type":"reasoning.text","text":"Let ","signature":"","format":"f","index":0}]}`),
		mt.Delta(`{"reasoning":"me.","reasoning_details":[{"type":"reasoning.text","text":"me.","index":0}]}`),
		mt.Delta(`{"reasoning":null,"reasoning_details":[{"type":"reasoning.text","signature":"sig","index":0},{"type":"reasoning.encrypted","data":"a","index":0},{"type":"reasoning.encrypted","data":"b","index":0}]}`),
		mt.Fragment(`{"id":"a","function":{"name":"f"}}`), mt.Done), mt.Text("Done."))
	reply, err := complete(t, server.Client())
	if err == nil {
		_, err = complete(t, server.Client(), reply.Message, model.Message{Role: model.ToolResult, CallID: "a", Content: "{}"})
	}
	const want = `"content":"","reasoning":"Let me.","reasoning_details":[{"format":"f","index":0,"signature":"sig","text":"Let me.","type":"reasoning.text"},` +
		`{"data":"a","index":0,"type":"reasoning.encrypted"},{"data":"b","index":0,"type":"reasoning.encrypted"}],"tool_calls"`
	if err != nil || !strings.Contains(server.Requests()[1].Body, want) {
		t.Errorf("%v; sent %+v", err, server.Requests())
	}
}

func TestAQueryAndHeadersAreSentAndNeverShown(t *testing.T) {
	server := mt.Start(t, mt.Status(400, "no query-secret, header-secret or scheme-secret at 1"))
	client, err := model.New(model.Config{
		Model: "m", BaseURL: server.BaseURL + "/chat/completions?key=query-secret&v=1", APIKey: mt.Key,
		Headers: []string{"api-key: header-secret\r\nX-List: a, b", "Authorization: Basic scheme-secret"},
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err = complete(t, client); err == nil || !strings.HasSuffix(err.Error(), server.BaseURL+" answered 400 Bad Request (no ***, *** or *** at 1)") {
		t.Error(err)
	}
	sent := server.Requests()[0]
	if sent.Query != "key=query-secret&v=1" || sent.Header.Get("Api-Key") != "header-secret" || sent.Header.Get("X-List") != "a, b" || sent.Header.Get("Authorization") != "Basic scheme-secret" {
		t.Errorf("%+v", sent)
	}
}

func TestAFullContextIsToldFromOtherRefusals(t *testing.T) {
	for body, full := range map[string]bool{
		`{"error":{"message":"Too much.","code":"context_length_exceeded"}}`:                                   true,
		`{"error":{"message":"prompt is too long: 213462 tokens > 200000 maximum"}}`:                           true,
		`{"error":{"message":"the request exceeds the available context size, try increasing it"}}`:            true,
		`[{"error":{"message":"The input token count (9) exceeds the maximum number of tokens allowed (8)"}}]`: true,
		`{"error":{"message":"Invalid 'tools': array too long."}}`:                                             false,
		`{"error":{"message":"context deadline exceeded"}}`:                                                    false,
	} {
		if _, err := complete(t, mt.Start(t, mt.Status(400, body)).Client()); err == nil || errors.Is(err, model.ErrContextFull) != full {
			t.Errorf("%s: %v", body, err)
		}
	}
}

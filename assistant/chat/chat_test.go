package chat

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/approval"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	mt "github.com/pluginhost/pluginhost/assistant/chat/modeltest"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// bench is an assistant with a read tool "echo" and a write tool "save".
type bench struct {
	*Assistant
	t      *testing.T
	server *mt.Server
	stop   context.CancelFunc
	// onEvent plays the person. By default they approve.
	onEvent func(Event)

	session string
	events  []Event // of the last turn
	saved   []string
}

func newBench(t *testing.T, script ...http.HandlerFunc) *bench {
	b := &bench{t: t, server: mt.Start(t, script...)}
	running, stop := context.WithCancel(t.Context())
	b.Assistant, b.stop, b.onEvent = New(running, catalog.New(nil), b.server.Client()), stop, b.answering(approval.Once)
	b.setTools()
	return b
}

func (b *bench) saveTool() *catalog.Tool {
	return tooltest.New("save", pluginsdk.Write, func(_ context.Context, arguments []byte) ([]byte, error) {
		b.saved = append(b.saved, string(arguments))
		return []byte(`"saved"`), nil
	})
}

func (b *bench) setTools(more ...*catalog.Tool) {
	b.catalog.Set(catalog.Plugin, append(more, tooltest.Echo("echo", pluginsdk.Read), b.saveTool()))
}

// answering gives the decisions in turn, and the last one from then on.
func (b *bench) answering(decisions ...approval.Decision) func(Event) {
	return func(event Event) {
		if event.Type != PermissionRequest {
			return
		}
		if err := b.Reply(event.SessionID, event.RequestID, decisions[0]); err != nil {
			b.t.Error(err)
		}
		decisions = decisions[min(1, len(decisions)-1):]
	}
}

func (b *bench) say(ctx context.Context, message string) {
	b.t.Helper()
	b.events = nil
	show := func(event Event) {
		b.session, b.events = event.SessionID, append(b.events, event)
		b.onEvent(event)
	}
	if err := b.Chat(ctx, Person{Show: show}, b.session, message); err != nil {
		b.t.Fatal(err)
	}
}

// expect compares the last turn's event types, and the arguments of all the writes that ran.
func (b *bench) expect(types string, saved ...string) {
	b.t.Helper()
	var got []string
	for _, event := range b.events {
		got = append(got, string(event.Type))
	}
	if got := strings.Join(slices.Compact(got), " "); types != "" && got != types {
		b.t.Errorf("events: %s\n  want: %s", got, types)
	}
	if !slices.Equal(b.saved, saved) {
		b.t.Errorf("saved %q, want %q", b.saved, saved)
	}
}

// expectResults compares the results in the model's last request, each with a fragment.
func (b *bench) expectResults(fragments ...string) {
	b.t.Helper()
	requests := b.server.Requests()
	results := slices.DeleteFunc(slices.Clone(requests[len(requests)-1].Messages), func(m mt.Message) bool { return m.Role != "tool" })
	if !slices.EqualFunc(results, fragments, func(m mt.Message, fragment string) bool { return strings.Contains(m.Content, fragment) }) {
		b.t.Errorf("results %.300q, want %q", results, fragments)
	}
}

func (b *bench) expectError(fragment string) {
	b.t.Helper()
	if event := b.events[len(b.events)-2]; event.Type != Error || !strings.Contains(event.Message, fragment) {
		b.t.Errorf("got %+v, want an error with %q", event, fragment)
	}
}

func TestATurnWithAReadAndAWrite(t *testing.T) {
	b := newBench(t, mt.Calls("echo", `{"n":1.10}`, "save", `{"n":2}`), mt.Text("All done."), mt.Text("Bye."))
	b.say(t.Context(), "Go")
	b.expect("session tool_call tool_result tool_call permission_request permission_resolved tool_result text done", `{"n":2}`)
	if asked := b.events[4]; asked.Permission != "save" || asked.Plugin != "com.example.test" || string(asked.Input) != `{"n":2}` {
		t.Errorf("asked %+v", asked)
	}
	b.say(t.Context(), "Thanks")
	b.expectResults(`{"n":1.10}`, "saved")
	if messages := b.server.Requests()[2].Messages; len(messages) != 7 || messages[5].Content != "All done." {
		t.Errorf("the second turn lost the first: %+v", messages)
	}
}

func TestReadsRunSideBySideAndAnswerInOrder(t *testing.T) {
	b := newBench(t, mt.Calls("meet", `{"i":0}`, "meet", `{"i":1}`, "meet", `{"i":2}`), mt.Text("Done."))
	var everyone sync.WaitGroup
	everyone.Add(3)
	b.setTools(tooltest.New("meet", pluginsdk.Read, func(_ context.Context, arguments []byte) ([]byte, error) {
		everyone.Done()
		everyone.Wait()
		return arguments, nil
	}))
	b.say(t.Context(), "Go")
	b.expectResults(`"i":0`, `"i":1`, `"i":2`)
}

func TestAnAddonGetsTwoCallsAtOnce(t *testing.T) {
	b := newBench(t, mt.Calls("fetch", "", "fetch", "", "fetch", ""), mt.Text("Done."))
	fetch := tooltest.Echo("fetch", pluginsdk.Read)
	fetch.Origin = catalog.Addon
	b.setTools(fetch)
	b.say(t.Context(), "Go")
	if third := b.events[5]; third.Type != ToolCall || third.CallID != "call_2" {
		t.Errorf("the third call did not wait: %+v", b.events)
	}
}

func TestFailedCallsAreResultsForTheModel(t *testing.T) {
	b := newBench(t, mt.Calls("nothing", `{}`, "", `{}`, "save", `{"a":`, "save", `[1]`, "fail", ``), mt.Text("Sorry."))
	b.setTools(tooltest.New("fail", pluginsdk.Read, func(context.Context, []byte) ([]byte, error) { return nil, errors.New("it broke") }))
	b.onEvent = func(event Event) {
		if event.Type == PermissionRequest || event.Type == Error || event.Type == ToolCall && !event.Input.IsValid() {
			t.Errorf("unexpected %+v", event)
			b.stop()
		}
	}
	b.say(t.Context(), "Go")
	b.expectResults("unknown tool", "unknown tool", "InvalidToolArguments", "InvalidToolArguments", "it broke")
}

func TestTheModelSeesAliasesAndPlainSchemasButTheOriginalIsEnforced(t *testing.T) {
	long := tooltest.WithSchema(tooltest.Echo("plugin_"+strings.Repeat("long_", 14), pluginsdk.Read),
		`{"type":"object","properties":{"code":{"type":"string","pattern":"^a$"}},"anyOf":[{"required":["code"]}]}`)
	b := newBench(t, mt.Calls(long.Alias(), `{"code":"a"}`, long.Name, `{"code":"b"}`), mt.Text("Done."))
	b.setTools(long, tooltest.WithSchema(tooltest.Echo("odd", pluginsdk.Read), `17`))
	b.say(t.Context(), "Go")
	b.expectResults(`{"code":"a"}`, "InvalidToolArguments")
	if first := b.server.Requests()[0]; len(first.Tools) != 4 || first.Tools[2].Function.Name != long.Alias() || strings.Contains(first.Body, `"pattern"`) || strings.Contains(first.Body, "anyOf") {
		t.Error(first.Body)
	}
}

func TestEveryWriteIsAskedForItself(t *testing.T) {
	b := newBench(t, mt.Calls("save", `{"n":1}`, "save", `{"n":1}`), mt.Calls("save", `{"n":1}`), mt.Text("Done."))
	b.onEvent = b.answering(approval.Always, approval.Reject)
	b.say(t.Context(), "Go")
	b.expect("", `{"n":1}`)
	b.expectResults("saved", "rejected", "rejected")
}

func TestAnApprovalDoesNotCoverNewCode(t *testing.T) {
	b := newBench(t, mt.Calls("save", `{}`), mt.Text("Done."))
	b.onEvent = func(event Event) {
		if event.Type == PermissionRequest {
			reloaded := b.saveTool()
			reloaded.Digest = "2"
			b.catalog.Set(catalog.Plugin, []*catalog.Tool{reloaded})
		}
		b.answering(approval.Once)(event)
	}
	b.say(t.Context(), "Go")
	b.expect("")
	b.expectResults("changed")
}

func TestACallThatWasCutOffNeverRuns(t *testing.T) {
	opened := mt.Fragment(`{"index":0,"id":"a","function":{"name":"save","arguments":""}}`)
	b := newBench(t, mt.Stream(opened, mt.Finish("length"), mt.Done), mt.Stream(opened), mt.Stream(mt.Delta(`{"content":"So"}`), mt.Finish("length"), mt.Done))
	b.say(t.Context(), "Go")
	b.expect("session tool_call tool_result error done")
	b.expectError("dropped")
	b.say(t.Context(), "Again")
	b.expectResults("cut off")
	b.expectError("cut off")
}

func TestAWriteThatRanIsRememberedAfterAFailure(t *testing.T) {
	b := newBench(t, mt.Status(429, ""), mt.Calls("save", `{}`), mt.Status(500, ""), mt.Stream(mt.Finish("stop"), mt.Done))
	for _, want := range []string{"429", "500", "empty"} {
		b.say(t.Context(), "Save")
		b.expectError(want)
	}
	b.expect("", `{}`)
	b.expectResults("saved")
	if messages := b.server.Requests()[1].Messages; len(messages) != 2 {
		t.Errorf("the message that failed is still there: %+v", messages)
	}
}

func TestLeavingRejectsAndTheConversationGoesOn(t *testing.T) {
	b := newBench(t, mt.Calls("save", `{}`, "echo", `{}`), mt.Text("Fine."))
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	b.onEvent = func(event Event) {
		if event.Type == PermissionRequest {
			leave()
		}
	}
	b.say(ctx, "Go")
	b.say(t.Context(), "Never mind")
	b.expect("session text done")
	b.expectResults("did not run", "did not run")
}

func TestAShutdownLetsAnApprovedWriteFinish(t *testing.T) {
	b := newBench(t, mt.Calls("slow", `{}`, "save", `{}`))
	b.setTools(tooltest.New("slow", pluginsdk.Write, func(ctx context.Context, _ []byte) ([]byte, error) {
		b.stop()
		return []byte(`{}`), ctx.Err()
	}))
	b.say(t.Context(), "Go")
	b.expect("session tool_call permission_request permission_resolved tool_result tool_call tool_result error done")
	if b.expectError("shutting down"); b.events[4].Outcome != catalog.OK {
		t.Errorf("%+v", b.events[4])
	}
}

func TestTheLoopEnds(t *testing.T) {
	b := newBench(t, slices.Repeat([]http.HandlerFunc{mt.Calls("echo", `{}`)}, 25)...)
	b.say(t.Context(), "Go")
	if b.expectError("25 steps"); len(b.server.Requests()) != 25 {
		t.Errorf("%d steps", len(b.server.Requests()))
	}
}

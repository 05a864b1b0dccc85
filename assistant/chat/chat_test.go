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

// fixture is an assistant with a read tool "echo" and a write tool "save".
type fixture struct {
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

func newFixture(t *testing.T, script ...http.HandlerFunc) *fixture {
	f := &fixture{t: t, server: mt.Start(t, script...)}
	running, stop := context.WithCancel(t.Context())
	f.Assistant, f.stop, f.onEvent = New(running, catalog.New(nil), f.server.Client()), stop, f.answering(approval.Once)
	f.setTools()
	return f
}

func (f *fixture) saveTool() *catalog.Tool {
	return tooltest.New("save", pluginsdk.Write, func(_ context.Context, arguments []byte) ([]byte, error) {
		f.saved = append(f.saved, string(arguments))
		return []byte(`"saved"`), nil
	})
}

func (f *fixture) setTools(more ...*catalog.Tool) {
	f.catalog.Set(catalog.Plugin, append(more, tooltest.Echo("echo", pluginsdk.Read), f.saveTool()))
}

// answering gives the decisions in turn, and the last one from then on.
func (f *fixture) answering(decisions ...approval.Decision) func(Event) {
	return func(event Event) {
		if event.Type != PermissionRequest {
			return
		}
		if err := f.Reply(event.SessionID, event.RequestID, decisions[0]); err != nil {
			f.t.Error(err)
		}
		decisions = decisions[min(1, len(decisions)-1):]
	}
}

func (f *fixture) say(ctx context.Context, message string) {
	f.t.Helper()
	f.events = nil
	show := func(event Event) {
		f.session, f.events = event.SessionID, append(f.events, event)
		f.onEvent(event)
	}
	if err := f.Chat(ctx, Person{Show: show}, f.session, message); err != nil {
		f.t.Fatal(err)
	}
}

// expect compares the last turn's event types, and the arguments of all the writes that ran.
func (f *fixture) expect(types string, saved ...string) {
	f.t.Helper()
	var got []string
	for _, event := range f.events {
		got = append(got, string(event.Type))
	}
	if got := strings.Join(slices.Compact(got), " "); types != "" && got != types {
		f.t.Errorf("events: %s\n  want: %s", got, types)
	}
	if !slices.Equal(f.saved, saved) {
		f.t.Errorf("saved %q, want %q", f.saved, saved)
	}
}

// expectResults compares the results in the model's last request, each with a fragment.
func (f *fixture) expectResults(fragments ...string) {
	f.t.Helper()
	requests := f.server.Requests()
	results := slices.DeleteFunc(slices.Clone(requests[len(requests)-1].Messages), func(m mt.Message) bool { return m.Role != "tool" })
	if !slices.EqualFunc(results, fragments, func(m mt.Message, fragment string) bool { return strings.Contains(m.Content, fragment) }) {
		f.t.Errorf("results %.300q, want %q", results, fragments)
	}
}

func (f *fixture) expectError(fragment string) {
	f.t.Helper()
	if event := f.events[len(f.events)-2]; event.Type != Error || !strings.Contains(event.Message, fragment) {
		f.t.Errorf("got %+v, want an error with %q", event, fragment)
	}
}

func TestATurnWithAReadAndAWrite(t *testing.T) {
	f := newFixture(t, mt.Calls("echo", `{"n":1.10}`, "save", `{"n":2}`), mt.Text("All done."), mt.Text("Bye."))
	f.say(t.Context(), "Go")
	f.expect("session tool_call tool_result tool_call permission_request permission_resolved tool_result text done", `{"n":2}`)
	if asked := f.events[4]; asked.Permission != "save" || asked.Plugin != "com.example.test" || string(asked.Input) != `{"n":2}` {
		t.Errorf("asked %+v", asked)
	}
	f.say(t.Context(), "Thanks")
	f.expectResults(`{"n":1.10}`, "saved")
	if messages := f.server.Requests()[2].Messages; len(messages) != 7 || messages[5].Content != "All done." {
		t.Errorf("the second turn lost the first: %+v", messages)
	}
}

func TestReadsRunSideBySideAndAnswerInOrder(t *testing.T) {
	f := newFixture(t, mt.Calls("meet", `{"i":0}`, "meet", `{"i":1}`, "meet", `{"i":2}`), mt.Text("Done."))
	var everyone sync.WaitGroup
	everyone.Add(3)
	f.setTools(tooltest.New("meet", pluginsdk.Read, func(_ context.Context, arguments []byte) ([]byte, error) {
		everyone.Done()
		everyone.Wait()
		return arguments, nil
	}))
	f.say(t.Context(), "Go")
	f.expectResults(`"i":0`, `"i":1`, `"i":2`)
}

func TestAnAddonGetsTwoCallsAtOnce(t *testing.T) {
	f := newFixture(t, mt.Calls("fetch", "", "fetch", "", "fetch", ""), mt.Text("Done."))
	fetch := tooltest.Echo("fetch", pluginsdk.Read)
	fetch.Origin, fetch.MaxRunning = catalog.Addon, 2
	f.setTools(fetch)
	f.say(t.Context(), "Go")
	if third := f.events[5]; third.Type != ToolCall || third.CallID != "call_2" {
		t.Errorf("the third call did not wait: %+v", f.events)
	}
}

func TestFailedCallsAreResultsForTheModel(t *testing.T) {
	f := newFixture(t, mt.Calls("nothing", `{}`, "", `{}`, "save", `{"a":`, "save", `[1]`, "fail", ``), mt.Text("Sorry."))
	f.setTools(tooltest.New("fail", pluginsdk.Read, func(context.Context, []byte) ([]byte, error) { return nil, errors.New("it broke") }))
	f.onEvent = func(event Event) {
		if event.Type == PermissionRequest || event.Type == Error || event.Type == ToolCall && !event.Input.IsValid() {
			t.Errorf("unexpected %+v", event)
			f.stop()
		}
	}
	f.say(t.Context(), "Go")
	f.expectResults("unknown tool", "unknown tool", "InvalidToolArguments", "InvalidToolArguments", "it broke")
}

func TestTheModelSeesAliasesAndPlainSchemasButTheOriginalIsEnforced(t *testing.T) {
	long := tooltest.WithSchema(tooltest.Echo("plugin_"+strings.Repeat("long_", 14), pluginsdk.Read),
		`{"type":"object","properties":{"code":{"type":"string","pattern":"^a$"}},"anyOf":[{"required":["code"]}]}`)
	f := newFixture(t, mt.Calls(long.Alias(), `{"code":"a"}`, long.Name, `{"code":"b"}`), mt.Text("Done."))
	f.setTools(long, tooltest.WithSchema(tooltest.Echo("odd", pluginsdk.Read), `17`))
	f.say(t.Context(), "Go")
	f.expectResults(`{"code":"a"}`, "InvalidToolArguments")
	if first := f.server.Requests()[0]; len(first.Tools) != 4 || first.Tools[2].Function.Name != long.Alias() || strings.Contains(first.Body, `"pattern"`) || strings.Contains(first.Body, "anyOf") {
		t.Error(first.Body)
	}
}

func TestEveryWriteIsAskedForItself(t *testing.T) {
	f := newFixture(t, mt.Calls("save", `{"n":1}`, "save", `{"n":1}`), mt.Calls("save", `{"n":1}`), mt.Text("Done."))
	f.onEvent = f.answering(approval.Always, approval.Reject)
	f.say(t.Context(), "Go")
	f.expect("", `{"n":1}`)
	f.expectResults("saved", "rejected", "rejected")
}

func TestAnApprovalDoesNotCoverNewCode(t *testing.T) {
	f := newFixture(t, mt.Calls("save", `{}`), mt.Text("Done."))
	f.onEvent = func(event Event) {
		if event.Type == PermissionRequest {
			reloaded := f.saveTool()
			reloaded.Digest = "2"
			f.catalog.Set(catalog.Plugin, []*catalog.Tool{reloaded})
		}
		f.answering(approval.Once)(event)
	}
	f.say(t.Context(), "Go")
	f.expect("")
	f.expectResults("changed")
}

func TestACallThatWasCutOffNeverRuns(t *testing.T) {
	opened := mt.Fragment(`{"index":0,"id":"a","function":{"name":"save","arguments":""}}`)
	f := newFixture(t, mt.Stream(opened, mt.Finish("length"), mt.Done), mt.Stream(opened), mt.Stream(mt.Delta(`{"content":"So"}`), mt.Finish("length"), mt.Done))
	f.say(t.Context(), "Go")
	f.expect("session tool_call tool_result error done")
	f.expectError("dropped")
	f.say(t.Context(), "Again")
	f.expectResults("cut off")
	f.expectError("cut off")
}

func TestAWriteThatRanIsRememberedAfterAFailure(t *testing.T) {
	f := newFixture(t, mt.Status(400, ""), mt.Calls("save", `{}`), mt.Status(500, ""), mt.Stream(mt.Finish("stop"), mt.Done))
	for _, want := range []string{"400", "500", "empty"} {
		f.say(t.Context(), "Save")
		f.expectError(want)
	}
	f.expect("", `{}`)
	f.expectResults("saved")
	if messages := f.server.Requests()[1].Messages; len(messages) != 4 || messages[1].Content != "Save" {
		t.Errorf("the message that failed is gone: %+v", messages)
	}
}

func TestLeavingRejectsAndTheConversationGoesOn(t *testing.T) {
	f := newFixture(t, mt.Calls("save", `{}`, "echo", `{}`), mt.Text("Fine."))
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	f.onEvent = func(event Event) {
		if event.Type == PermissionRequest {
			leave()
		}
	}
	f.say(ctx, "Go")
	f.say(t.Context(), "Never mind")
	f.expect("session text done")
	f.expectResults("did not run", "did not run")
}

func TestAShutdownLetsAnApprovedWriteFinish(t *testing.T) {
	f := newFixture(t, mt.Calls("slow", `{}`, "save", `{}`))
	f.setTools(tooltest.New("slow", pluginsdk.Write, func(ctx context.Context, _ []byte) ([]byte, error) {
		f.stop()
		return []byte(`{}`), ctx.Err()
	}))
	f.say(t.Context(), "Go")
	f.expect("session tool_call permission_request permission_resolved tool_result tool_call tool_result error done")
	if f.expectError("shutting down"); f.events[4].Outcome != catalog.OK {
		t.Errorf("%+v", f.events[4])
	}
}

func TestTheLoopEnds(t *testing.T) {
	f := newFixture(t, slices.Repeat([]http.HandlerFunc{mt.Calls("echo", `{}`)}, 25)...)
	f.say(t.Context(), "Go")
	if f.expectError("25 steps"); len(f.server.Requests()) != 25 {
		t.Errorf("%d steps", len(f.server.Requests()))
	}
}

func TestOnlyAModelsArgumentsAreRepaired(t *testing.T) {
	f := newFixture(t, mt.Calls("count", `{"n":"24"}`), mt.Text("Done."))
	f.setTools(tooltest.WithSchema(tooltest.Echo("count", pluginsdk.Read), `{"type":"object","properties":{"n":{"type":"integer"}}}`))
	f.say(t.Context(), "Go")
	f.expectResults(`{"n":24}`)
	var events []Event
	err := f.Call(t.Context(), Person{Show: func(event Event) { events = append(events, event) }}, "count", []byte(`{"n":"24"}`))
	if err != nil || events[2].Outcome != catalog.Invalid {
		t.Errorf("%v, %+v", err, events)
	}
}

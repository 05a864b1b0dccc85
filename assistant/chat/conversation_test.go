package chat

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	mt "github.com/pluginhost/pluginhost/assistant/chat/modeltest"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func TestConversationsAreBoundedInNumberAndAge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var all conversations
		busy, _ := all.take("")
		var ids []string
		for range maxConversations {
			talk, _ := all.take("")
			all.release(talk)
			ids = append(ids, talk.id)
		}
		expect := func(id string, want error) {
			t.Helper()
			if _, err := all.take(id); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}
		expect(ids[0], ErrUnknownSession)
		expect(ids[1], nil)
		time.Sleep(conversationIdle + time.Second)
		expect(ids[2], ErrUnknownSession)
		expect(busy.id, ErrBusy)
	})
}

func TestOldTurnsAreDroppedWhole(t *testing.T) {
	f := newFixture(t, slices.Repeat([]http.HandlerFunc{mt.Calls("echo", `{}`), mt.Text("Done.")}, 6)...)
	for i := range 6 {
		f.say(t.Context(), strings.Repeat(string(rune('a'+i)), MaxMessage))
	}
	if messages := f.server.Requests()[11].Messages; messages[1].Content[0] != 'd' {
		t.Errorf("the history starts at %.20q", messages[1])
	}
}

func TestLargeResultsAreCutAndThenLeftOut(t *testing.T) {
	f := newFixture(t, mt.Calls(slices.Repeat([]string{"large", ""}, 9)...), mt.Text("Done."))
	result := `"` + strings.Repeat("é", maxResultForModel) + `"`
	f.setTools(tooltest.New("large", pluginsdk.Read, func(context.Context, []byte) ([]byte, error) { return []byte(result), nil }))
	f.say(t.Context(), "Go")
	f.expectResults(append([]string{"left out", "left out"}, slices.Repeat([]string{"é\n[Cut off"}, 7)...)...)
	if i := slices.IndexFunc(f.events, func(e Event) bool { return e.Type == ToolResult }); string(f.events[i].Result) != result {
		t.Error("the person did not get the whole result")
	}
}

func TestATurnThatCannotFitEndsAndTheConversationGoesOn(t *testing.T) {
	f := newFixture(t, mt.Calls("echo", `{"a":"`+strings.Repeat("x", maxHistory)+`"}`), mt.Text("Fine."))
	f.say(t.Context(), "Go")
	f.expectError("outgrown")
	f.say(t.Context(), "Less")
	f.expect("session text done")
}

func TestTurnsAreBounded(t *testing.T) {
	f := newFixture(t)
	depth := 0
	var nested Person
	nested.Show = func(event Event) {
		if event.Type != Session {
			return
		}
		if depth++; depth == maxTurns && !errors.Is(f.Call(t.Context(), nested, "echo", nil), ErrTooManyTurns) {
			t.Error("one turn too many began")
		} else if depth < maxTurns {
			_ = f.Call(t.Context(), nested, "echo", nil)
		}
	}
	if err := f.Call(t.Context(), nested, "echo", nil); err != nil || depth != maxTurns || len(f.turns) != 0 {
		t.Errorf("%v after %d turns, with %d left", err, depth, len(f.turns))
	}
}

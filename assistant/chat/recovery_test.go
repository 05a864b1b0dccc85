package chat

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/chat/model"
	mt "github.com/pluginhost/pluginhost/assistant/chat/modeltest"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func (f *fixture) lastRequest() mt.Request {
	requests := f.server.Requests()
	return requests[len(requests)-1]
}

func (f *fixture) canRetry() bool { return f.events[len(f.events)-1].CanRetry }

func (f *fixture) retry() error {
	f.events = nil
	return f.Retry(f.t.Context(), Person{Show: func(event Event) { f.events = append(f.events, event) }}, f.session)
}

func (f *fixture) expectNotice(fragment string) {
	f.t.Helper()
	if !slices.ContainsFunc(f.events, func(e Event) bool { return e.Type == Notice && strings.Contains(e.Message, fragment) }) {
		f.t.Errorf("no notice with %q in %+v", fragment, f.events)
	}
}

func answering(name, result string) *catalog.Tool {
	return tooltest.New(name, pluginsdk.Read, func(context.Context, []byte) ([]byte, error) { return []byte(result), nil })
}

// smallContext is a model that refuses a request over a size, and otherwise takes the steps in turn.
func smallContext(size int, steps ...http.HandlerFunc) []http.HandlerFunc {
	return slices.Repeat([]http.HandlerFunc{func(w http.ResponseWriter, r *http.Request) {
		step := mt.Status(400, `{"error":{"message":"Too long.","code":"context_length_exceeded"}}`)
		if body, _ := io.ReadAll(r.Body); len(body) <= size {
			step, steps = steps[0], steps[min(1, len(steps)-1):]
		}
		step(w, r)
	}}, 30)
}

func TestRetryTakesUpAFailedTurnAndRepeatsNoCall(t *testing.T) {
	f := newFixture(t, mt.Calls("save", `{}`), mt.Status(500, ""), mt.Busy(503, "0"), mt.Stream(mt.Finish("stop"), mt.Done), mt.Text("Saved."))
	f.say(t.Context(), "Save")
	for _, want := range []string{"session notice done", "session text done"} {
		if !f.canRetry() || f.retry() != nil {
			t.Fatalf("no retry after %+v", f.events)
		}
		if f.expect(want, `{}`); f.canRetry() {
			f.expectNotice("busy (503)")
			f.expectNotice("without a word")
		}
	}
	if sent := f.lastRequest().Messages; len(sent) != 4 || f.canRetry() || !errors.Is(f.retry(), ErrNothingToRetry) {
		t.Errorf("sent %+v", sent)
	}
}

func TestAStoppedQuestionStaysInTheConversation(t *testing.T) {
	f := newFixture(t, mt.Thinking("Hm"), mt.Text("Six."))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	f.onEvent = func(event Event) {
		if event.Type == Text {
			stop()
		}
	}
	f.say(ctx, "How many holes?")
	f.say(t.Context(), "Try again")
	if sent := f.lastRequest().Messages; sent[1].Content != "How many holes?" || sent[3].Content != "Try again" {
		t.Errorf("sent %+v", sent)
	}
}

func TestAFullContextLosesItsOldestTurns(t *testing.T) {
	f := newFixture(t, smallContext(10_000, mt.Text("Yes."))...)
	for _, letter := range []string{"a", "b", "c", "d", "e"} {
		f.say(t.Context(), strings.Repeat(letter, 2000))
	}
	f.expectNotice("no longer fits")
	before := len(f.server.Requests())
	f.say(t.Context(), "And now?")
	f.expect("session text done")
	if body := f.lastRequest().Body; len(f.server.Requests()) != before+1 || strings.Contains(body, "aaaa") || !strings.Contains(body, "dddd") {
		t.Errorf("%d more requests, the last with %.2000s", len(f.server.Requests())-before, body)
	}
}

func TestAHugeResultIsCutBeforeATurnIsLost(t *testing.T) {
	f := newFixture(t, smallContext(10_000, mt.Text("Noted."), mt.Calls("large", ""), mt.Text("Done."))...)
	f.setTools(answering("large", `"`+strings.Repeat("é", 50_000)+`"`))
	f.say(t.Context(), "The part is steel")
	f.say(t.Context(), "Go")
	f.expectResults("é\n[Cut off")
	if f.lastRequest().Messages[1].Content != "The part is steel" || f.canRetry() {
		t.Errorf("%+v", f.events)
	}
}

func TestAMessageThatCannotFitCostsNothingElse(t *testing.T) {
	f := newFixture(t, smallContext(10_000, mt.Text("Yes."))...)
	f.say(t.Context(), "The part is steel")
	f.say(t.Context(), strings.Repeat("x", 20_000))
	f.expectError("too large for the model")
	f.say(t.Context(), "Less")
	f.expect("session text done")
	if sent := f.lastRequest().Messages; len(sent) != 4 || sent[1].Content != "The part is steel" {
		t.Errorf("sent %.500q", sent)
	}
}

func TestShrinkingEndsAndKeepsTheLastTurnWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return strings.Repeat("é", rapid.IntRange(1, 5000).Draw(t, "length")) }
		var past history
		lastTurn := 0
		for range rapid.IntRange(1, 6).Draw(t, "turns") {
			past.ask(text())
			lastTurn = 1
			for range rapid.IntRange(0, 3).Draw(t, "steps") {
				past.add(model.Message{Role: model.Assistant, Calls: []model.Call{{ID: "a"}}})
				past.add(model.Message{Role: model.ToolResult, Content: text(), Images: make([]model.Image, rapid.IntRange(0, 2).Draw(t, "images"))})
				lastTurn += 2
			}
		}
		for rounds := 0; past.shrink(); rounds++ {
			if rounds > 12 || !isUser(past[0]) {
				t.Fatalf("after %d rounds it starts with %s", rounds, past[0].Role)
			}
		}
		if len(past) != lastTurn {
			t.Fatalf("%d messages are left, want %d", len(past), lastTurn)
		}
	})
}

func TestOllamaUsersAreToldOnceTheDefaultContextIsFull(t *testing.T) {
	ollama := mt.Stream(`data: {"system_fingerprint":"fp_ollama","choices":[{"delta":{"content":"Yes."}}]}`+"\n\n", mt.Done)
	f := newFixture(t, ollama, ollama, ollama)
	f.say(t.Context(), "Hello")
	f.expect("session text done")
	f.say(t.Context(), strings.Repeat("word ", 4000))
	f.expectNotice("OLLAMA_CONTEXT_LENGTH")
	f.say(t.Context(), "More")
	f.expect("session text done")
}

const drawing = `{"holes":6,"picture":{"_content":"image","mimeType":"image/png","data":"UElDVFVSRQ=="},` +
	`"program":{"_content":"file","name":"a.bin","mimeType":"application/octet-stream","data":"UFJPR1JBTQ=="},` +
	`"plan":{"_content":"image","mimeType":"image/svg+xml","data":"PHN2Zy8+"}}`

// expectImages also fails if any bytes went as text.
func (f *fixture) expectImages(count int) {
	f.t.Helper()
	request := f.lastRequest()
	if strings.Count(request.Body, `"url":"data:image/png;base64,UElDVFVSRQ=="`) != count || strings.Count(request.Body, "UElD") != count ||
		strings.Contains(request.Body, "UFJP") || strings.Contains(request.Body, "PHN2") {
		f.t.Errorf("want %d images in %s", count, request.Body)
	}
}

func TestImagesGoAsImagesAndOnlyTheNewest(t *testing.T) {
	f := newFixture(t, mt.Calls("draw", "", "echo", ""), mt.Calls(slices.Repeat([]string{"draw", ""}, maxImages)...), mt.Text("Done."))
	f.setTools(answering("draw", drawing))
	f.say(t.Context(), "Draw")
	f.expectImages(maxImages)
	if result := f.lastRequest().Messages[3].Content; !strings.Contains(result, `"holes":6`) || !strings.Contains(result, "a.bin") || !strings.HasSuffix(result, noteImageUnseen) {
		t.Error(result)
	}
}

func TestAModelThatRefusesImagesGetsNoMore(t *testing.T) {
	for _, refusal := range []http.HandlerFunc{mt.Status(400, "content must be a string"), mt.Status(500, "image input is not supported")} {
		f := newFixture(t, mt.Calls("draw", ""), refusal, mt.Calls("draw", ""), mt.Text("Done."))
		f.setTools(answering("draw", drawing))
		f.say(t.Context(), "Draw")
		f.expectNotice("refused a request with images")
		f.expectImages(0)
		f.expectResults(noteImageUnseen, noteImageUnseen)
	}
}

func TestATextOnlyModelIsNeverSentAnImage(t *testing.T) {
	f := newFixture(t, mt.Calls("draw", "", "code", ""), mt.Text("Done."))
	f.model, _ = model.New(model.Config{Model: "m", BaseURL: f.server.BaseURL, TextOnly: true})
	f.setTools(answering("draw", drawing), answering("code", `{"_content":"text","text":"G21\nG90"}`))
	f.say(t.Context(), "Draw")
	f.expectImages(0)
	f.expectResults(noteImageUnseen, "G21\nG90")
	if !slices.ContainsFunc(f.events, func(e Event) bool { return bytes.Equal(e.Result, []byte(drawing)) }) {
		t.Error("the person did not get the picture")
	}
}

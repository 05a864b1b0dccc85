package server

import (
	"net/http"
	"strings"

	mt "github.com/pluginhost/pluginhost/assistant/chat/modeltest"
	"github.com/pluginhost/pluginhost/internal/browsertest"
)

const (
	composer = ".composer textarea"
	saveTool = "plugin_com_example_shop_save"
)

// say sends a message, once the last turn has ended.
func (v *visit) say(message string) {
	v.t.Helper()
	v.Has(".composer .primary")
	v.Type(composer, message+browsertest.Enter)
	v.Shows(".user", message)
}

// whole is a step that answers in one piece.
func whole(text string) http.HandlerFunc {
	return mt.Stream(mt.Delta(`{"content":`+string(encodeJSON(text))+`}`), mt.Done)
}

func chatApprovals(v *visit) {
	typed := make(chan struct{})
	twoWrites := func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-typed:
			mt.Calls(saveTool, `{"label":"first"}`, saveTool, `{"label":"other"}`, "plugin_com_example_lathe_turn", "")(w, r)
		case <-r.Context().Done():
		}
	}
	v.model.Then(whole(strings.Repeat("A line.\n\n", 60)+strings.Repeat("_a*", 300)), twoWrites)
	v.enableLathe()
	v.enter("chat")
	v.say("Talk")
	v.Shows(".markdown", strings.Repeat("_a*", 300)) // too many marks to pair
	v.Has(".composer .primary")
	v.ScrollToTop(".transcript")
	v.Type(composer, "Save twice")
	v.DoubleTap(v.Find("button", "Send")) // the second click lands on Stop
	v.InView(".text + .user")

	v.Holds(composer, "")
	v.Type(composer, "half a")
	close(typed)
	v.Shows(".approval", "first")
	v.Keys(" thought")
	v.Holds(composer, "half a thought")

	v.follow("calls")
	v.Reload()
	v.Shows(".waiting", "Shop is waiting for your approval")
	v.Screenshot("waiting")
	v.Click(".waiting")
	v.Holds(composer, "half a thought")
	v.Screenshot("approval")

	v.DoubleClick(v.Find("button", "Approve once")) // the second card takes the first one's place
	v.Shows(".approval", "other")
	v.Press("Reject")
	v.Shows(".call", "rejected")
	v.audited(`"approval":"approved"`, 1)

	v.Press("Approve once")
	v.Shows(".progress", "3 of 4")
	v.Press("Stop")
	v.Shows(".transcript", "runs to its end")
	v.invoke("lathe_release")
	v.Shows(".call", `"turned": 1`)
	v.Shows(".notice", "Stopped")
}

const markdown = "## Holes\n\nUse **six** &amp; `a<b`. <hr id=model>\n\n| n | x |\n|--|--:|\n| 1 | 40 |\n\n1. Drill\n2. Tap\n   - slowly\n\n```\nG81 <hr id=code>\n```\n\n" +
	"[manual](http://127.0.0.1/manual) [trap](javascript:fetch('/touched')) ![leak](/touched)\n\n<img src=/touched>"

func chatSurvives(v *visit) {
	v.model.Then(mt.Status(500, `{"error":{"message":"<hr id=failure>"}}`),
		mt.Calls("plugin_com_example_lathe_draw", "", "<hr id=tool>", "<hr id=arguments>"), whole(markdown),
		mt.Thinking("Half"), mt.Stream(mt.Finish("stop"), mt.Done))
	v.enableLathe()
	v.enter("chat")
	v.say("Draw <hr id=user>")
	v.Shows(".notice", "<hr id=failure>")
	v.Screenshot("retry")
	v.Press("Retry")
	v.Shows(".markdown :is(strong, code, td.right, ol ul, pre, h3)", "Holes", "six", "a<b", "40", "slowly", "<hr id=code>")
	v.Shows(".transcript", "six & a<b. <hr id=model>", "<img src=/touched>", "<hr id=tool>", "<hr id=arguments>")
	v.Count(".markdown :is(a, img)", 1)
	v.Lacks(".notice")
	v.Screenshot("chat")

	v.Has(".composer .primary")
	v.offline.Store(true)
	v.Type(composer, "Go on")
	v.Press("Send")
	v.Shows(".transcript .notice", "does not answer")
	v.Holds(composer, "Go on")
	v.offline.Store(false)
	v.Press("Send")
	v.Shows(".text", "Half")

	v.Reload()
	v.Shows(".transcript", "Draw <hr id=user>", "Holes", "Half")
	v.Measure(`img[alt="plan.svg"]`, "naturalWidth", 240)
	v.Press("Stop")
	v.say("Try again")
	v.Shows(".notice", "reply was empty")
	if requests := v.model.Requests(); !strings.Contains(requests[len(requests)-1].Body, "Go on") || v.touched.Load() {
		v.t.Errorf("the model lost the stopped question, or the page made a request (%v)", v.touched.Load())
	}
	v.Press("New chat")
	v.Reload()
	v.Shows(".empty", "Ask the assistant")
}

func manyTabs(v *visit) {
	skipUnlessThorough(v.t)
	v.enter()
	v.Has(".rows")
	for range 7 { // a browser has six connections for all its tabs
		v.OpenTab(v.url + "/#/tools/" + saveTool)
		v.Press("Run")
		v.Has(".approval")
	}
	v.Press("Approve once")
	v.Shows(".result", `"saves": 1`)
}

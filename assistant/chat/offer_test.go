package chat

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	mt "github.com/pluginhost/pluginhost/assistant/chat/modeltest"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func described(name, description string) *catalog.Tool {
	tool := tooltest.Echo(name, pluginsdk.Read)
	tool.Description = description
	return tool
}

func fillers(count int) (tools []*catalog.Tool) {
	for i := range count {
		tools = append(tools, described(fmt.Sprint("filler_", i), "Gives the size of a part."))
	}
	return tools
}

func offeredIn(request mt.Request) (names []string) {
	for _, tool := range request.Tools {
		names = append(names, tool.Function.Name)
	}
	return names
}

func TestPast64ToolsTheModelSearches(t *testing.T) {
	f := newFixture(t, mt.Text("Hello."),
		mt.Calls(findTools, `{"query":"tapping"}`, findTools, `{"query":"zebra"}`, findTools, `{}`), mt.Calls("tap_drill", `{"m":6}`, "echo", ""), mt.Text("5 mm."), mt.Text("Bye."))
	f.setTools(fillers(maxOffered - 2)...)
	f.say(t.Context(), "Hi")
	if offered := offeredIn(f.lastRequest()); len(offered) != maxOffered || slices.Contains(offered, findTools) {
		t.Error(offered)
	}
	f.setTools(append(fillers(300), described("tap_drill", "The drill to use before tapping."))...)
	f.say(t.Context(), "Which drill for M6?")
	f.say(t.Context(), "Thanks")
	f.expectResults("tap_drill", "Nothing matches", "words to search for", `{"m":6}`, "{}")
	for i, want := range [][]string{{findTools}, {findTools, "tap_drill"}, {findTools, "echo", "tap_drill"}, {findTools, "echo", "tap_drill"}} {
		if offered := offeredIn(f.server.Requests()[i+1]); !slices.Equal(offered, want) {
			t.Errorf("request %d offered %q, want %q", i+2, offered, want)
		}
	}
}

func TestSearchesNeverOfferTooMany(t *testing.T) {
	tools := fillers(300)
	var wanted wantedTools
	for i := range tools {
		answerSearch(tools, fmt.Appendf(nil, `{"query":"filler_%d"}`, i), &wanted)
	}
	if offered := new(descriptions).offer(tools, wanted); len(offered) != maxOffered || offered[maxOffered-1].Name != "filler_299" {
		t.Errorf("%d tools, the last %s", len(offered), offered[len(offered)-1].Name)
	}
}

func TestTheBestMatchComesFirst(t *testing.T) {
	tools := append(fillers(100),
		described("bolt_circle", "Places each hole of a bolt circle."), described("tap_drill", "Gives the size of the drill for a thread."),
		described("feeds", "Feed and speed to drill or mill."), described("schnitt", "Berechnet die Größe der Schnittgeschwindigkeit. 计算切削速度"))
	for query, want := range map[string]string{
		"holes": "bolt_circle", "What is the size of a drill?": "tap_drill", "milling speeds": "feeds",
		"TAP_DRILL": "tap_drill", "filler_7": "filler_7", "größe": "schnitt", "切削": "schnitt",
	} {
		if matches := rank(tools, query); len(matches) == 0 || matches[0].Name != want {
			t.Errorf("%q does not find %s first", query, want)
		}
	}
}

func TestToolsOutsideTheSelectionAreNeitherFoundNorRun(t *testing.T) {
	f := newFixture(t, mt.Calls(findTools, `{"query":"save"}`, "save", "", "echo", ""), mt.Text("Done."))
	f.setTools(fillers(100)...)
	selection, err := policy.Select([]string{"ec*"})
	if err == nil {
		err = f.Chat(t.Context(), Person{Tools: selection, Show: f.onEvent}, "", "Go")
	}
	if offered := offeredIn(f.lastRequest()); err != nil || !slices.Equal(offered, []string{"echo"}) {
		t.Error(offered, err)
	}
	f.expect("")
	f.expectResults("Nothing matches", `"ok":false`, "{}")
}

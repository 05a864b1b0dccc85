package catalog_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m) }

// writeTools offers functions of a real worker as write tools, and keeps the last record.
func writeTools(t *testing.T, limits workerhost.Limits, names ...string) (*catalog.Catalog, *catalog.Record) {
	t.Helper()
	limits.LoadTimeout = time.Minute
	host, err := workerhost.New(workerhost.Config{Limits: limits, WorkerCommand: workertest.Command()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { host.Close(t.Context()) })
	manifest := &pluginsdk.Manifest{ID: "com.example.test", Entry: "tools.js", Capabilities: []pluginsdk.Capability{pluginsdk.CapAITool}}
	for _, name := range names {
		manifest.Contributes.AITools = append(manifest.Contributes.AITools, pluginsdk.AITool{ID: name, Entry: name, Kind: pluginsdk.Write, Parameters: []byte("{}")})
	}
	plugin, err := host.Install(t.Context(), "../../testdata/modules", workerhost.Options{Manifest: manifest, Grant: manifest.Capabilities})
	if err == nil {
		err = plugin.Enable(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	var tools []*catalog.Tool
	for _, name := range names {
		tool := tooltest.Echo(name, pluginsdk.Write)
		tool.Run, tool.Worker, tool.WorkerTool = nil, plugin, name
		tools = append(tools, tool)
	}
	last := new(catalog.Record)
	c := catalog.New(func(record catalog.Record) { *last = record })
	c.Set(catalog.Plugin, tools)
	return c, last
}

func TestWriteSaysWhetherItRan(t *testing.T) {
	t.Parallel()
	tools, last := writeTools(t, workerhost.Limits{ToolTimeout: time.Second}, "hang", "big", "echo", "fail")
	for _, want := range []struct {
		tool, arguments string
		outcome         catalog.Outcome
		ran             catalog.Ran
		text            string
	}{
		{"hang", "{}", catalog.Timeout, catalog.RanMaybe, "may have taken effect"},
		{"big", `{"size":5e6}`, catalog.Failed, catalog.RanYes, "ran to its end"},
		{"echo", `{"items":[` + strings.Repeat("[],", 400000) + "0]}", catalog.Refused, catalog.RanNo, `"ran":"no"`},
		{"fail", "{}", catalog.Failed, "", `{"ok":false,"error":"no stock"}`},
	} {
		result, err := tools.Call(t.Context(), catalog.Caller{Approve: approve}, want.tool, []byte(want.arguments))
		if err != nil || last.Outcome != want.outcome || last.Ran != want.ran || !strings.Contains(string(result.JSON), want.text) {
			t.Errorf("%s gave %s, %v, and the record %s, %q", want.tool, result.JSON, err, last.Outcome, last.Ran)
		}
	}
}

func TestApprovedWriteOutlivesItsCaller(t *testing.T) {
	t.Parallel()
	tools, last := writeTools(t, workerhost.Limits{}, "sleep")
	ctx, leave := context.WithCancel(t.Context())
	caller := catalog.Caller{Approve: func(context.Context, *catalog.Tool, []byte) error {
		time.AfterFunc(10*time.Millisecond, leave)
		return nil
	}}
	if result, err := tools.Call(ctx, caller, "sleep", []byte(`{"ms":200,"value":7}`)); err != nil || string(result.JSON) != "7" || last.Outcome != catalog.OK {
		t.Errorf("got %s, %v, and the record %s", result.JSON, err, last.Outcome)
	}
}

func TestLimitsComeBeforeTheCheck(t *testing.T) {
	t.Parallel()
	tools, last := writeTools(t, workerhost.Limits{CallsPerMinute: 3, MaxPending: 1}, "echo")
	plain := catalog.Caller{Approve: approve}
	expect := func(caller catalog.Caller, arguments string, want catalog.Outcome) {
		t.Helper()
		if result, _ := tools.Call(t.Context(), caller, "echo", []byte(arguments)); result.Outcome != want {
			t.Errorf("%s gave %s, want %s", arguments, result.JSON, want)
		}
	}
	expect(plain, "[]", catalog.Invalid)
	if _, refused := tools.RefuseEarly(plain, "echo"); refused {
		t.Error("a call within the limits was refused")
	}
	// An open question holds no place, and its call counts once.
	expect(catalog.Caller{Approve: func(context.Context, *catalog.Tool, []byte) error {
		expect(plain, "{}", catalog.OK)
		return nil
	}}, "{}", catalog.OK)
	if _, refused := tools.RefuseEarly(plain, "echo"); !refused || last.Outcome != catalog.Refused {
		t.Errorf("past the rate limit: refused is %v, and the record %s", refused, last.Outcome)
	}
	expect(plain, "[]", catalog.Refused)
}

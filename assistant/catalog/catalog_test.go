package catalog_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

func approve(context.Context, *catalog.Tool, []byte) error { return nil }

func TestWhoMayCall(t *testing.T) {
	tools := tooltest.Catalog(tooltest.Echo("read", pluginsdk.Read), tooltest.Echo("write", pluginsdk.Write))
	addon := tooltest.Echo("addon_write", pluginsdk.Write)
	addon.Origin = catalog.Addon
	tools.Set(catalog.Addon, []*catalog.Tool{addon})
	for want, caller := range map[string]catalog.Caller{"read": {}, "addon_write read": {AsksForAddons: true}, "addon_write read write": {Approve: approve}} {
		var listed, ran []string
		reachable, _ := tools.List(caller)
		for _, tool := range reachable {
			listed = append(listed, tool.Name)
		}
		for _, name := range []string{"addon_write", "read", "write"} {
			if _, err := tools.Call(t.Context(), caller, name, nil); !errors.Is(err, catalog.ErrNotAllowed) {
				ran = append(ran, name)
			}
		}
		if strings.Join(listed, " ") != want || strings.Join(ran, " ") != want {
			t.Errorf("listed %q and ran %q, want %q", listed, ran, want)
		}
	}
	if _, err := tools.Call(t.Context(), catalog.Caller{}, "nope", nil); !errors.Is(err, catalog.ErrUnknownTool) {
		t.Errorf("got %v", err)
	}
}

func TestOrderOfACall(t *testing.T) {
	var steps []string
	tools := catalog.New(func(record catalog.Record) {
		steps = append(steps, fmt.Sprint("record ", record.Outcome, " ", record.Approved))
	})
	install := func(digest string) {
		tool := tooltest.WithSchema(tooltest.New("write", pluginsdk.Write, func(_ context.Context, arguments []byte) ([]byte, error) {
			steps = append(steps, "run")
			return arguments, nil
		}), `{"properties":{"n":{"type":"integer","default":1}}}`)
		tool.Digest = digest
		tools.Set(catalog.Plugin, []*catalog.Tool{tool})
	}
	call := func(arguments string, answer func() error, want ...string) {
		t.Helper()
		install("first")
		steps = nil
		_, err := tools.Call(t.Context(), catalog.Caller{Approve: func(_ context.Context, _ *catalog.Tool, arguments []byte) error {
			steps = append(steps, "ask "+string(arguments))
			return answer()
		}}, "write", []byte(arguments))
		if diff := cmp.Diff(want, steps); diff != "" || err != nil {
			t.Errorf("%v (-want +got):\n%s", err, diff)
		}
	}
	call(`{"n":"x"}`, nil, "record invalid false")
	call(`{}`, func() error { return nil }, `ask {"n":1}`, "run", "record ok true")
	call(`{}`, func() error { return errors.New("no") }, `ask {"n":1}`, "record rejected false")
	call(`{}`, func() error { install("second"); return nil }, `ask {"n":1}`, "record refused true")
}

func TestOutcomes(t *testing.T) {
	for value, want := range map[string]catalog.Outcome{
		`{"ok":false}`: catalog.Failed, `{"a":{"ok":false},"ok":true}`: catalog.OK, `[{"ok":false}]`: catalog.OK, `false`: catalog.OK,
	} {
		if got := catalog.ResultOf([]byte(value)).Outcome; got != want {
			t.Errorf("%s: got %s, want %s", value, got, want)
		}
	}
	for failure, want := range map[error]catalog.Outcome{
		workerhost.ErrTimeout: catalog.Timeout, workerhost.ErrCrashed: catalog.Crashed, workerhost.ErrQueueFull: catalog.Refused,
		context.Canceled: catalog.Canceled, errors.New(strings.Repeat("🔧", 900)): catalog.Failed,
	} {
		tools := tooltest.Catalog(tooltest.New("t", pluginsdk.Read, func(context.Context, []byte) ([]byte, error) { return nil, failure }))
		result, _ := tools.Call(t.Context(), catalog.Caller{}, "t", nil)
		message, isFailure := strings.CutPrefix(strings.TrimSuffix(string(result.JSON), `"}`), `{"ok":false,"error":"`)
		if result.Outcome != want || !isFailure || len(utf16.Encode([]rune(message))) > 500 {
			t.Errorf("got %s %s, want %s", result.Outcome, result.JSON, want)
		}
	}
}

func TestAliases(t *testing.T) {
	name := func(middle string) string { return "plugin_com_example_" + middle + strings.Repeat("x", 40) + "_run" }
	a, b := tooltest.Echo(name("a"), pluginsdk.Read), tooltest.Echo(name("b"), pluginsdk.Read)
	tools := tooltest.Catalog(a, b)
	if len(a.Alias()) > 50 || tools.Lookup(a.Alias()) != a || tools.Lookup(b.Alias()) != b || tools.Lookup(a.Name) != a {
		t.Errorf("the aliases %s and %s do not find their tools", a.Alias(), b.Alias())
	}
}

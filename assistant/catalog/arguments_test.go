package catalog_test

import (
	"context"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func TestAPersonApprovesTheRepairedArguments(t *testing.T) {
	tools := tooltest.Catalog(tooltest.WithSchema(tooltest.Echo("cut", pluginsdk.Write), `{"properties":{"n":{"type":"integer"},"unit":{"type":"string","default":"mm"}}}`))
	shown, slips := "", []byte(`{"n":"24","unit":null}`)
	caller := catalog.Caller{Approve: func(_ context.Context, _ *catalog.Tool, arguments []byte) error {
		shown = string(arguments)
		return nil
	}}
	if result, _ := tools.Call(t.Context(), caller, "cut", slips); result.Outcome != catalog.Invalid || shown != "" {
		t.Errorf("without repairs: %s, after showing %q", result.JSON, shown)
	}
	caller.Repairs = true
	if result, _ := tools.Call(t.Context(), caller, "cut", slips); shown != `{"n":24,"unit":"mm"}` || string(result.JSON) != shown {
		t.Errorf("with repairs: %s, after showing %q", result.JSON, shown)
	}

	gone, leave := context.WithCancel(t.Context())
	leave()
	if result, _ := tools.Call(gone, caller, "cut", slips); result.Outcome != catalog.Canceled {
		t.Errorf("for a caller that has left: %s", result.JSON)
	}
}

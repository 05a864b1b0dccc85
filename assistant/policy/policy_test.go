package policy_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pluginhost/pluginhost/assistant/policy"
)

func TestToolNames(t *testing.T) {
	if got := policy.ToolName("com.example--x.bolt-circle", "run_2"); got != "plugin_com_example_x_bolt_circle_run_2" {
		t.Errorf("got %s", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		id := rapid.StringMatching(`[a-z0-9][a-z0-9-]{0,60}\.[a-z0-9][a-z0-9-]{0,60}`).Draw(t, "id")
		tool := rapid.StringMatching(`[a-z][a-z0-9_]{0,39}`).Draw(t, "tool")
		if name := policy.ToolName(id, tool); len(name) > 80 || !strings.HasSuffix(name, "_"+tool) || !policy.MayOffer(id, name) {
			t.Fatalf("got %s", name)
		}
	})
}

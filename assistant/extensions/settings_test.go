package extensions_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/assistant/policy"
)

const gearSettings = "settings/com.example.gear.json"

func (s *site) offers(tool string) bool {
	return s.tools.Lookup(policy.ToolName("com.example.gear", tool)) != nil
}

func (s *site) toolTimeout() time.Duration {
	return s.tools.Lookup(policy.ToolName("com.example.gear", "run")).Worker.Limits().ToolTimeout
}

func TestStoredSettingsOpen(t *testing.T) {
	s := newSite(t)
	s.must(os.CopyFS(s.dir, os.DirFS("../../testdata/stored/settings-1")))
	s.drop("com.example.gear", "one", withTool("scrap"))
	s.list("com.example.gear")
	s.start(false)
	want := policy.Limits{
		ToolTimeout: 10 * time.Minute, CallTimeout: time.Minute, LoadTimeout: 90 * time.Second, IdleTimeout: time.Hour,
		MemoryMB: 512, CallsPerMinute: 60, MaxPending: 4,
	}
	got := s.tools.Lookup("plugin_com_example_gear_run").Worker.Limits()
	if policy.Limits(got) != want || s.offers("scrap") || s.LongestCall() != want.ToolTimeout {
		t.Errorf("it runs with %+v, as %+v", got, s.Plugin("com.example.gear"))
	}
}

func TestSettingsReachARunningProcess(t *testing.T) {
	s := newSite(t)
	s.drop("com.example.gear", "counts", withTool("scrap"))
	s.list("com.example.gear")
	s.start(true)
	s.gives("com.example.gear", "[1,{}]")

	s.save(gearSettings, []byte("\uFEFF{\"disabledTools\": [\"scrap\"]}\r\n"))
	s.eventually("the tool to go", func() bool { return !s.offers("scrap") })
	s.gives("com.example.gear", "[2,{}]")

	// A mistake in the file turns no tool on: not now, and not in the next process.
	s.save(gearSettings, []byte(`{"disabledTool": ["scrap"]}`))
	s.comesToFail("com.example.gear", `no setting "disabledTool"`)
	if s.offers("scrap") || !s.offers("run") || s.SwitchTools(s.Context(), tester, "com.example.gear", []string{"run"}, false) == nil {
		t.Error("the last good settings did not stay")
	}
	s.start(true)
	if s.offers("scrap") {
		t.Error("the tool is back")
	}

	s.save(gearSettings, []byte(`{"limits": {"toolTimeout": "7m"}}`))
	s.eventually("the plugin to load", func() bool { return s.offers("scrap") })
	if got := s.toolTimeout(); got != 7*time.Minute {
		t.Errorf("its timeout is %s", got)
	}
}

func TestSettingsReachALastGoodVersion(t *testing.T) {
	s := newSite(t)
	s.drop("com.example.gear", "one", withTool("scrap"))
	s.list("com.example.gear")
	s.start(false)
	s.saveModule("com.example.gear/index.js", "syntax error")
	s.must(s.SwitchTools(s.Context(), tester, "com.example.gear", []string{"scrap"}, false))
	s.must(s.LimitPlugin(s.Context(), tester, "com.example.gear", func(own *policy.Limits) { own.ToolTimeout = time.Hour }))
	status := s.Plugin("com.example.gear")
	if s.offers("scrap") || s.toolTimeout() != time.Hour || status.Tools != 1 || !slices.Equal(status.DisabledTools, []string{"scrap"}) {
		t.Errorf("it is %+v, with a timeout of %s", status, s.toolTimeout())
	}
}

func TestAnUpgradeIsProvedWithinThePluginsLimits(t *testing.T) {
	s := newSite(t)
	s.start(false)
	s.must(s.install("com.example.gear", "one"))
	s.enable("com.example.gear")
	s.must(s.LimitPlugin(s.Context(), tester, "com.example.gear", func(own *policy.Limits) { own.MemoryMB = 64 }))
	err := s.install("com.example.gear", "holds 150 MB")
	if err == nil || !strings.Contains(err.Error(), "memory") {
		t.Errorf("got %v", err)
	}
	s.gives("com.example.gear", "1")
}

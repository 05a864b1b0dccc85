package extensions_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/internal/loader"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/workertest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "6") // these tests mostly wait for the watcher
	workertest.Main(m)
}

func TestEachFailureIsOneWarning(t *testing.T) {
	s := newSite(t)
	s.drop("com.good", "one")
	s.drop("com.unlisted", "logs")
	s.drop("com.greedy", "logs", func(m *pluginsdk.Manifest) { m.Capabilities = append(m.Capabilities, "storage") })
	s.drop("com.shy", "logs", func(m *pluginsdk.Manifest) { m.Capabilities = m.Capabilities[:0] })
	s.drop("com.misplaced", "logs", func(m *pluginsdk.Manifest) { m.ID = "com.other" })
	s.drop("com.future", "logs", func(m *pluginsdk.Manifest) { m.APIVersion = "2" })
	s.drop("com.syntax", "syntax error")
	s.drop("com.a.b-c", "one")
	s.drop("com.a.b.c", "config")
	reasons := map[string]string{
		"com.greedy": "storage", "com.shy": "ai:tool", "com.misplaced": "com.other", "com.future": "plugin.json:5:", "com.syntax": "index.js:2:",
		"com.absent": "no folder", "../plugins": "id", "com.a.b.c": "plugin_com_a_b_c_run is taken by com.a.b-c",
	}
	ids := []string{"com.good", "com.a.b-c", "com.good"}
	for id := range reasons {
		ids = append(ids, id)
	}
	s.list(ids...)
	s.start(false)
	s.must(s.Load(t.Context()))

	s.gives("com.good", "1")
	s.gives("com.a.b-c", "1")
	statuses, err := s.Plugins()
	s.must(err)
	for _, status := range statuses {
		reason, fails := reasons[status.ID]
		if fails != (status.State == extensions.NotLoaded) || !strings.Contains(status.Error, reason) || fails && s.logged("Plugin "+status.ID+" was not loaded: ") != 1 {
			t.Errorf("got %+v, want the reason %q, logged once", status, reason)
		}
	}
	if len(statuses) != len(reasons)+3 || len(s.tools.All()) != 2 || s.logged("it ran") > 0 {
		t.Errorf("got %d statuses and %d tools; code that must not run ran %d times", len(statuses), len(s.tools.All()), s.logged("it ran"))
	}
}

func TestWarningsLeaveToolsAvailable(t *testing.T) {
	s := newSite(t)
	s.drop("com.activate", "activate throws")
	s.drop("com.schema", "one", func(m *pluginsdk.Manifest) { m.Contributes.AITools[0].Parameters = []byte(`{"type":"string"}`) })
	s.save("enabled.json", []byte("\ufeff[\"com.activate\",\r\n\"com.schema\"]\r\n"))
	s.start(false)
	s.gives("com.activate", "1")
	s.gives("com.schema", "1")
	s.comesToLog("activate failed: no licence")
	s.comesToLog("Plugin com.schema: plugin.json:16:")
}

func TestChangesApplyWithoutARestart(t *testing.T) {
	s := newSite(t)
	s.start(true)
	const id = "com.edited"
	s.list(id)
	s.comesToLog("no folder")
	s.drop(id, "one")
	s.comesToGive(id, "1")

	// An edit that does not load leaves the last good version, and the file that it lacked is noticed.
	s.saveModule(id+"/index.js", "two")
	s.comesToLog("last good version")
	s.gives(id, "1")
	s.saveModule(id+"/lib/two.js", "lib two")
	s.comesToGive(id, "2")
	s.saveModule(id+"/lib/two.js", "lib three")
	s.comesToGive(id, "3")

	// So is a folder that is replaced whole, and edits to the new one.
	s.drop("draft", "one", func(m *pluginsdk.Manifest) { m.ID = id })
	plugins := filepath.Join(s.dir, "plugins")
	s.must(os.Rename(filepath.Join(plugins, id), filepath.Join(s.dir, "old")))
	s.must(os.Rename(filepath.Join(plugins, "draft"), filepath.Join(plugins, id)))
	s.comesToGive(id, "1")
	s.saveModule(id+"/index.js", "config")
	s.comesToGive(id, "{}")
	for _, config := range []string{`{"a":1}`, `{"a":2}`} {
		s.must(loader.Files{DataDir: s.dir}.SetConfig(id, []byte(config)))
		s.comesToGive(id, config)
	}

	s.save("enabled.json", []byte("[\n\"com.edited\",\n]"))
	s.comesToLog("enabled.json:2:")
	s.gives(id, `{"a":2}`)
	s.list()
	s.comesToGive(id, "absent")
}

func TestHangingLoadsHoldBackNothing(t *testing.T) {
	s := newSite(t)
	s.start(true)
	ids := []string{"com.hangs-a", "com.hangs-b", "com.hangs-c"}
	for _, id := range ids {
		s.drop(id, "hangs")
	}
	s.list(ids...)
	s.eventually("all to hang", func() bool { return s.logged("hanging") >= len(ids) })
	s.drop("com.good", "one")
	s.enable("com.good")
	s.gives("com.good", "1")
	s.saveModule(ids[0]+"/index.js", "one")
	s.comesToGive(ids[0], "1")
}

func TestFaultedPluginLeavesTheCatalog(t *testing.T) {
	s := newSite(t)
	const id = "com.crashes"
	s.drop(id, "one")
	s.drop("com.other", "one")
	s.list(id)
	s.start(true)
	s.fault(id)
	s.enable("com.other")
	if status := s.Plugin(id); status.State != extensions.Faulted || status.Tools != 0 || !strings.Contains(status.Error, "3 crashes") {
		t.Fatalf("got %+v", status)
	}
	// Another process enables it again.
	s.must(loader.Files{DataDir: s.dir}.SetEnabled(id, true))
	s.fault(id)
	s.saveModule(id+"/index.js", "config")
	s.comesToGive(id, "{}")
}

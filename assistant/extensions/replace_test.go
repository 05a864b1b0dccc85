package extensions_test

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/workerhost"
)

// badVersions are modules that must not replace "one", each with the reason.
var badVersions = map[string]string{
	"throws": "no licence", "other export": `exports no aiTools function "run"`, "empty": `exports no aiTools function "run"`,
	"needs a machine": "activate failed", "too large": "memory",
}

func TestABadUpgradeIsRefused(t *testing.T) {
	s := newSite(t)
	const id = "com.upgraded"
	s.open()
	s.must(s.install(id, "logs"))
	s.must(s.install(id, "logs"))
	if s.logged("it ran") > 0 {
		t.Fatal("code ran in the install or the upgrade of a disabled plugin")
	}
	s.must(s.install(id, "one"))
	s.enable(id)
	for module, reason := range badVersions {
		s.open()
		if err := s.install(id, module); !extensions.IsRefusal(err) || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got %v, want %s", module, err, reason)
		}
	}
	s.start(false)
	s.gives(id, "1")

	// The trial has the kept config, and the upgrade is in force at once.
	s.must(s.ConfigurePlugin(t.Context(), tester, id, []byte(`{"machine":{"name":"Haas"}}`)))
	s.must(s.install(id, "needs a machine"))
	s.gives(id, `"Haas"`)
	if err := s.ConfigurePlugin(t.Context(), tester, id, []byte(`{}`)); !errors.Is(err, extensions.ErrConfigBreaks) {
		t.Errorf("a config that breaks activate: %v", err)
	}
	s.start(false)
	s.gives(id, `"Haas"`)
}

func TestABadSaveLeavesWhatServes(t *testing.T) {
	s := newSite(t)
	const id = "com.saved"
	s.drop(id, "one")
	s.list(id)
	s.start(true)
	version := s.Version(id)
	for module, reason := range badVersions {
		s.saveModule(id+"/index.js", module)
		s.comesToFail(id, reason)
		s.gives(id, "1")
		s.saveModule(id+"/index.js", "one")
		s.eventually("the error to go", func() bool { return s.Plugin(id).Error == "" })
	}
	if s.Version(id) != version {
		t.Error("the plugin was reset")
	}
}

func TestOldFaultsDoNotBlockANewVersion(t *testing.T) {
	s := newSite(t)
	const id = "com.legacy"
	s.open()
	s.must(s.install(id, "activate throws", withTool("gone", "gone")))
	if status := s.enable(id); status.State != extensions.Enabled || len(status.Warnings) != 2 {
		t.Fatalf("got %+v", status)
	}
	s.must(s.ConfigurePlugin(t.Context(), tester, id, []byte(`{"a":1}`)))
	s.must(s.install(id, "two, and activate throws", withTool("gone", "gone")))
	s.gives(id, "2")
}

func TestThePluginThatServesKeepsAName(t *testing.T) {
	s := newSite(t)
	const short, long, name = "com.acme", "com.acme.gear", "plugin_com_acme_gear_run"
	holder := func(want string) {
		t.Helper()
		if tool := s.tools.Lookup(name); tool == nil || tool.Owner != want {
			t.Fatalf("%s is %+v, want that of %s", name, tool, want)
		}
	}
	s.drop(long, "one")
	s.open()
	s.must(s.install(short, "config"))
	s.list(short, long)
	s.start(true)
	if err := s.install(short, "config", withTool("gear_run")); !extensions.IsRefusal(err) || !strings.Contains(err.Error(), "taken by "+long) {
		t.Errorf("an upgrade that takes the name: %v", err)
	}
	_, err := s.UninstallPlugin(t.Context(), tester, short)
	s.must(err)

	s.drop(short, "config")
	s.list(short, long)
	s.comesToGive(short, "{}")
	s.drop(short, "config", withTool("gear_run"))
	s.comesToFail(short, "taken by "+long)
	holder(long)
	s.gives(short, "{}")

	// In the next process too, whichever it loads, and while the holder is broken.
	s.open()
	s.must(s.LoadTool(t.Context(), "plugin_com_acme_run"))
	holder(long)
	s.saveModule(long+"/index.js", "syntax error")
	s.start(true)
	s.gives(long, "absent")
	s.saveModule(long+"/index.js", "one")
	s.comesToGive(long, "1")

	s.must(s.DisablePlugin(t.Context(), tester, long))
	holder(short)
	if status := s.enable(long); status.State != extensions.NotLoaded {
		t.Errorf("the newcomer is %+v", status)
	}
}

func TestAnEditLoadsOnceItsNameIsFree(t *testing.T) {
	s := newSite(t)
	s.drop("com.acme", "config")
	s.drop("com.acme.gear", "one")
	s.list("com.acme", "com.acme.gear")
	s.start(true)
	s.drop("com.acme", "config", withTool("gear_run"))
	s.comesToFail("com.acme", "taken by")
	s.list("com.acme")
	s.comesToGive("com.acme.gear", "{}")
}

func TestStoredToolNamesOpen(t *testing.T) {
	s := newSite(t)
	s.must(os.CopyFS(s.stateDir, os.DirFS("../../testdata/stored/tool-names-1")))
	s.drop("com.acme", "config", withTool("gear_run"))
	s.drop("com.acme.gear", "one")
	s.list("com.acme", "com.acme.gear")
	s.start(false)
	s.gives("com.acme.gear", "1")
}

func TestOldVersionsLeaveMemory(t *testing.T) {
	s := newSite(t)
	const id = "com.edited"
	s.drop(id, "config")
	s.list(id)
	s.start(true)
	var old []weak.Pointer[workerhost.Plugin]
	for i := range 4 {
		old = append(old, weak.Make(s.Version(id)))
		config := fmt.Sprintf(`{"edit":%d}`, i)
		s.must(s.ConfigurePlugin(t.Context(), tester, id, []byte(config)))
		s.gives(id, config)
	}
	s.eventually("every old version to be collected", func() bool {
		runtime.GC()
		time.Sleep(50 * time.Millisecond)
		return !slices.ContainsFunc(old, func(version weak.Pointer[workerhost.Plugin]) bool { return version.Value() != nil })
	})
}

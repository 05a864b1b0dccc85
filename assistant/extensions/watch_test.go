package extensions_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/internal/loader"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func TestSwappedLinksAreFollowed(t *testing.T) {
	s := newSite(t)
	const id = "com.linked"
	for release, module := range map[string]string{"../v1/p": "one", "../v2/p": "config"} {
		s.drop(release, module, func(m *pluginsdk.Manifest) { m.ID = id })
	}
	s.saveJSON("../lists/enabled.json", []string{id})
	s.must(os.MkdirAll(filepath.Join(s.dir, "plugins"), 0o755))
	s.link("../current", "v1")
	s.link(id, "../current/p")
	s.link("enabled.json", "../lists/enabled.json")
	s.start(true)
	s.gives(id, "1")

	s.link("../current", "v2")
	s.comesToGive(id, "{}")
	s.saveModule("../v2/p/index.js", "one")
	s.comesToGive(id, "1")
	s.must(loader.Files{DataDir: s.dir}.SetEnabled(id, false))
	s.comesToGive(id, "absent")
}

func TestReplacedDataDirectoryIsFollowed(t *testing.T) {
	s := newSite(t)
	const id = "com.moved"
	s.drop(id, "one")
	s.list(id)
	s.start(true)
	s.must(os.Rename(s.dir, filepath.Join(t.TempDir(), "old")))
	s.drop(id, "config")
	s.list(id)
	s.comesToGive(id, "{}")
	s.saveModule(id+"/index.js", "one")
	s.comesToGive(id, "1")
}

func TestDeletedFolderWithdrawsItsTools(t *testing.T) {
	s := newSite(t)
	const id = "com.deleted"
	s.drop(id, "one")
	s.list(id)
	s.start(true)
	s.gives(id, "1")
	s.must(os.RemoveAll(filepath.Join(s.dir, "plugins", id)))
	s.comesToGive(id, "absent")
	s.comesToLog("no folder")
	s.drop(id, "one")
	s.comesToGive(id, "1")
}

func TestRenamedFolderIsFollowed(t *testing.T) {
	s := newSite(t)
	const id = "com.right"
	s.drop("com.wrong", "two", func(m *pluginsdk.Manifest) { m.ID = id })
	s.saveModule("com.wrong/lib/two.js", "lib two")
	s.list("com.wrong")
	s.start(true)
	s.must(os.Rename(filepath.Join(s.dir, "plugins/com.wrong"), filepath.Join(s.dir, "plugins", id)))
	s.list(id)
	s.comesToGive(id, "2")
	s.saveModule(id+"/lib/two.js", "lib three")
	s.comesToGive(id, "3")
}

func TestEntryInAHiddenFolderIsFollowed(t *testing.T) {
	s := newSite(t)
	const id = "com.hidden"
	s.drop(id, "one", func(m *pluginsdk.Manifest) { m.Entry = ".out/index.js" })
	s.saveModule(id+"/.out/index.js", "syntax error")
	s.list(id)
	s.start(true)
	s.saveModule(id+"/.out/index.js", "one")
	s.comesToGive(id, "1")
}

func TestListingAgainDoesNotWaitForOldCalls(t *testing.T) {
	s := newSite(t)
	const id = "com.slow"
	s.drop(id, "call hangs")
	s.list(id)
	s.start(true)
	go s.run(id)
	s.comesToLog("hanging")
	s.must(s.DisablePlugin(t.Context(), tester, id))
	s.saveModule(id+"/index.js", "one")
	s.list(id)
	s.comesToGive(id, "1")
}

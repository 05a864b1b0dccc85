package extensions_test

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// outlastAChange returns once the watcher has acted on all that came before, since it then loads a plugin that is listed last.
func (s *site) outlastAChange(listed ...string) {
	s.drop("com.marker", "one")
	s.list(append(listed, "com.marker")...)
	s.comesToGive("com.marker", "1")
	s.list(listed...)
	s.comesToGive("com.marker", "absent")
}

func TestAFileThatArrivesDeepInAPackageIsNoticed(t *testing.T) {
	s := newSite(t)
	const id = "com.copied"
	s.drop(id, "package")
	s.save(id+"/node_modules/dep/package.json", []byte(`{"main":"lib/main.js"}`))
	s.save(id+"/node_modules/dep/lib/other.js", nil)
	s.list(id)
	s.start(true)
	s.comesToFail(id, "dep")
	s.outlastAChange(id)
	s.saveModule(id+"/node_modules/dep/lib/main.js", "lib two")
	s.comesToGive(id, "2")
	s.saveModule(id+"/node_modules/dep/lib/main.js", "lib three")
	s.comesToGive(id, "3")
}

func TestACheckoutIsLoadedWhole(t *testing.T) {
	s := newSite(t)
	const id = "com.checked-out"
	s.drop(id, "one")
	s.saveModule(id+"/lib/two.js", "lib two")
	s.list(id)
	s.start(true)
	// The steps of git, with a long pause between two files.
	s.save(id+"/.git/index.lock", nil)
	s.saveModule(id+"/index.js", "two")
	s.outlastAChange(id)
	s.gives(id, "1")
	s.saveModule(id+"/lib/two.js", "lib three")
	s.must(os.Remove(s.path(id + "/.git/index.lock")))
	s.comesToGive(id, "3")
}

func TestSteadyWritesHoldUpNothing(t *testing.T) {
	s := newSite(t)
	const id = "com.noisy"
	s.drop(id, "slow")
	s.list(id)
	ctx, stop := context.WithCancel(t.Context())
	var writer sync.WaitGroup
	defer writer.Wait()
	defer stop()
	writer.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(60 * time.Millisecond) {
			for _, name := range []string{"build.log", "status.json"} {
				_ = os.WriteFile(s.path(id+"/"+name), []byte(time.Now().String()), 0o644)
			}
		}
	})
	s.start(true)
	s.gives(id, "1")
	s.saveModule(id+"/index.js", "config")
	s.comesToGive(id, "{}")
}

func TestABriefAbsenceChangesNothing(t *testing.T) {
	const id = "com.kept"
	for name, afterDeletion := range map[string]string{"enabled.json": "absent", id: "absent", "config/" + id + ".json": "[1,{}]", "config": "[1,{}]"} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.drop(id, "counts")
			s.save("config/"+id+".json", []byte(`{"rpm":3000}`))
			s.list(id)
			s.start(true)
			s.gives(id, `[1,{"rpm":3000}]`)
			aside := filepath.Join(s.dir, "aside")
			s.must(os.Rename(s.path(name), aside))
			time.Sleep(200 * time.Millisecond)
			s.must(os.Rename(aside, s.path(name)))
			s.outlastAChange(id)
			s.gives(id, `[2,{"rpm":3000}]`)

			s.must(os.RemoveAll(s.path(name)))
			s.comesToGive(id, afterDeletion)
		})
	}
}

func TestFilesThatAPluginReadsAreFollowed(t *testing.T) {
	s := newSite(t)
	const id = "com.reads"
	s.drop(id, "lists its folder", func(m *pluginsdk.Manifest) { m.Platform = pluginsdk.PlatformNode })
	s.save(id+"/tables/a.csv", []byte("1"))
	s.save(id+"/build.log", nil)
	s.list(id)
	s.start(true)
	s.save(id+"/tables/b.csv", []byte("2"))
	s.comesToGive(id, `["1","2"]`)
	s.save(id+"/tables/a.csv", []byte("3"))
	s.comesToGive(id, `["3","2"]`)

	s.outlastAChange(id)
	version := s.Version(id)
	s.save(id+"/build.log", []byte("a line"))
	if s.outlastAChange(id); s.Version(id) != version {
		t.Error("a log reset the plugin")
	}
}

package compile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/workerhost/internal/compile"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

func TestPlatforms(t *testing.T) {
	dir, want := extract(t, "node", asIs)
	run := func(entry string) string { return jstest.Load(t, filepath.Join(dir, entry)).Call(t, "run") }
	expect(t, "web", run("index.js"), want["web"])
	check(t, os.WriteFile(filepath.Join(dir, "plugin.json"), []byte(`{"platform": "node"}`), 0o644))
	expect(t, "node", run("index.js"), want["node"])
	expect(t, "createRequire", run("requires.js"), want["requires.js"])
}

func TestOnlyABundleWithAWayToFilesReadsThem(t *testing.T) {
	dir, _ := extract(t, "node", asIs)
	for entry, want := range map[string]bool{"plain.js": false, "requires.js": true} {
		bundle, err := compile.Build(compile.Request{Dir: dir, Entry: entry, Node: true})
		check(t, err)
		if bundle.ReadsFiles != want {
			t.Errorf("%s: ReadsFiles is %v", entry, bundle.ReadsFiles)
		}
	}
}

func TestTheNodePlatformIsSuggestedWhereItHelps(t *testing.T) {
	dir, _ := extract(t, "node", asIs)
	for entry, want := range map[string]bool{"hollow.js": true, "requires.js": true, "misspelt.js": false} {
		if problem := problemsOf(t, dir, entry)[0]; strings.Contains(problem.Suggestion, `"platform": "node"`) != want {
			t.Errorf("%s: %s", entry, problem)
		}
	}
}

func TestAProblemShowsNoLineOfOurs(t *testing.T) {
	dir, _ := extract(t, "node", asIs)
	_, err := compile.Build(compile.Request{Dir: dir, Entry: "cut.js", Node: true})
	if err == nil || !strings.HasPrefix(err.Error(), "cut.js:2:1: Unexpected end of file") {
		t.Errorf("got %v", err)
	}
}

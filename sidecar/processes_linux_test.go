package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/loader"
	"github.com/pluginhost/pluginhost/internal/archive/archivetest"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/internal/killtest"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
)

func pluginFiles(id, version string) archivetest.Files {
	return archivetest.Files{
		"plugin.json": fmt.Sprintf(`{"id":%q,"name":"P","version":%q,"apiVersion":"1","entry":"index.js","capabilities":[]}`, id, version),
		"index.js":    "// " + version,
	}
}

// afterRestart starts a loader, and sums up all that the data directory then holds about a plugin.
func afterRestart(t *testing.T, dir, id string) string {
	t.Helper()
	plugins, err := loader.New(loader.Config{DataDir: dir, StateDir: dir, Catalog: catalog.New(nil)})
	archivetest.Must(t, err)
	plugins.Close(t.Context())

	files, version := loader.Files{DataDir: dir}, "absent"
	receipt, err := pack.NewStore(files.Root(), nil).Receipt(id)
	archivetest.Must(t, err)
	if receipt != nil {
		manifest, err := receipt.CheckFolder(files.Folder(id))
		archivetest.Must(t, err)
		version = manifest.Version
	} else if files.Exists(id) == nil {
		version = "a folder with no record"
	}
	list, _ := os.ReadFile(filepath.Join(files.Root(), "enabled.json"))
	config, err := files.Config(id)
	archivetest.Must(t, err)
	keys, err := loader.Storage(dir).Keys(t.Context(), id)
	archivetest.Must(t, err)
	return fmt.Sprintf("%s, enabled %v, config %v, storage %v", version, strings.Contains(string(list), id), len(config) > 2, len(keys) > 0)
}

func TestKilledAtEachStep(t *testing.T) {
	const id = "com.example.p"
	const absent, kept = "absent, enabled false, config false, storage false", ", enabled true, config true, storage true"
	sidecar := func(dir string, arguments ...string) {
		archivetest.Must(t, killtest.Command(t, append(arguments, "--data-dir", dir)...).Run())
	}
	empty, installed, packages := t.TempDir(), t.TempDir(), t.TempDir()
	for _, version := range []string{"1.0.0", "2.0.0"} {
		sidecar(empty, "plugin", "pack", pluginFiles(id, version).Write(t, t.TempDir()), "--out", filepath.Join(packages, version))
	}
	archivetest.Must(t, os.CopyFS(installed, os.DirFS(empty)))
	sidecar(installed, "plugin", "install", filepath.Join(packages, "1.0.0"))
	files := loader.Files{DataDir: installed}
	archivetest.Must(t, errors.Join(files.SetEnabled(id, true), files.SetConfig(id, []byte(`{"a":1}`)), loader.Storage(installed).Set(t.Context(), id, "k", "v")))

	for name, c := range map[string]struct{ from, command, argument, before, after string }{
		"install":   {empty, "install", filepath.Join(packages, "1.0.0"), absent, "1.0.0, enabled false, config false, storage false"},
		"upgrade":   {installed, "install", filepath.Join(packages, "2.0.0"), "1.0.0" + kept, "2.0.0" + kept},
		"uninstall": {installed, "uninstall", id, "1.0.0" + kept, absent},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found := map[string]int{}
			for step, killed := 0, true; killed; step++ {
				dir := t.TempDir()
				archivetest.Must(t, os.CopyFS(dir, os.DirFS(c.from)))
				killed = killtest.Run(t, step, "plugin", c.command, c.argument, "--data-dir", dir)
				state := afterRestart(t, dir, id)
				if state != c.after && (state != c.before || !killed) {
					t.Fatalf("step %d left: %s", step, state)
				}
				found[state]++
			}
			if found[c.before] == 0 || found[c.after] < 2 {
				t.Errorf("the kills must fall on both sides of the change: %v", found)
			}
			t.Log(found)
		})
	}
}

func TestProcessesThatEnableAtOnceLoseNothing(t *testing.T) {
	dir := t.TempDir()
	files := loader.Files{DataDir: dir}
	var want []string
	var children []*exec.Cmd
	for i := range 8 {
		id := fmt.Sprint("com.example.p", i)
		pluginFiles(id, "1.0.0").Write(t, files.Folder(id))
		want, children = append(want, id), append(children, killtest.Command(t, "plugin", "enable", id, "--data-dir", dir))
	}
	for _, child := range children {
		archivetest.Must(t, child.Start())
	}
	for _, child := range children {
		archivetest.Must(t, child.Wait())
	}
	var got []string
	archivetest.Must(t, jsonfile.Load(filepath.Join(files.Root(), "enabled.json"), &got))
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("enabled.json lists %v", got)
	}
}

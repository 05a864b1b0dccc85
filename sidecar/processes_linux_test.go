package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/extensions"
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

func openManager(t *testing.T, dir string) *extensions.Manager {
	manager, err := extensions.New(extensions.Config{DataDir: dir, StateDir: dir, Catalog: catalog.New(nil)})
	archivetest.Must(t, err)
	t.Cleanup(func() { manager.Close(t.Context()) })
	return manager
}

// afterRestart starts a manager, and sums up all that the data directory then holds about a plugin.
func afterRestart(t *testing.T, dir, id string) string {
	t.Helper()
	manager, version := openManager(t, dir), "absent"
	archivetest.Must(t, manager.LoadTool(t.Context(), "none"))
	receipt, err := pack.NewStore(filepath.Join(dir, "plugins"), nil).Receipt(id)
	archivetest.Must(t, err)
	if receipt != nil {
		manifest, err := receipt.CheckFolder(filepath.Join(dir, "plugins", id))
		archivetest.Must(t, err)
		version = manifest.Version
	} else if manager.CheckPlugin(id) == nil {
		version = "a folder with no record"
	}
	list, _ := os.ReadFile(filepath.Join(dir, "plugins", "enabled.json"))
	config, err := manager.PluginConfig(id)
	archivetest.Must(t, err)
	keys, err := manager.Storage().Keys(t.Context(), id)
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
	manager := openManager(t, installed)
	sidecar(installed, "plugin", "config", id, `{"a":1}`)
	sidecar(installed, "plugin", "enable", id)
	archivetest.Must(t, manager.Storage().Set(t.Context(), id, "k", "v"))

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
	var want []string
	var children []*exec.Cmd
	for i := range 8 {
		id := fmt.Sprint("com.example.p", i)
		pluginFiles(id, "1.0.0").Write(t, filepath.Join(dir, "plugins", id))
		want, children = append(want, id), append(children, killtest.Command(t, "plugin", "enable", id, "--data-dir", dir))
	}
	for _, child := range children {
		archivetest.Must(t, child.Start())
	}
	for _, child := range children {
		archivetest.Must(t, child.Wait())
	}
	var got []string
	archivetest.Must(t, jsonfile.Load(filepath.Join(dir, "plugins", "enabled.json"), &got))
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("enabled.json lists %v", got)
	}
}

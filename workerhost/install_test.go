package workerhost_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

func installFolders(t *testing.T) string {
	archive, err := txtar.ParseFile("../testdata/install.txtar")
	must(t, err)
	root := t.TempDir()
	must(t, txtar.Write(archive, root))
	return root
}

func copyFile(t *testing.T, root, from, to string) {
	data, err := os.ReadFile(filepath.Join(root, from))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(root, to), data, 0o644))
}

func TestLoadFailures(t *testing.T) {
	t.Parallel()
	root := installFolders(t)
	must(t, os.Mkdir(filepath.Join(root, "nests"), 0o755))
	must(t, os.WriteFile(filepath.Join(root, "nests/index.js"), []byte(strings.Repeat("(", 2e6)), 0o644))
	for folder, want := range map[string]struct {
		kind error
		text string
	}{
		"syntax":  {nil, "index.js:2:"},
		"throws":  {nil, "index.js:2:7: Error: no licence file"},
		"escapes": {nil, "index.js:1:"},
		"spins":   {workerhost.ErrTimeout, "--load-timeout"},
		"hangs":   {workerhost.ErrTimeout, "--load-timeout"},
		"floods":  {workerhost.ErrMemory, "memory"},
		"nests":   {nil, "index.js"},
	} {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			var limits workerhost.Limits
			if errors.Is(want.kind, workerhost.ErrTimeout) {
				limits.LoadTimeout = time.Second
			}
			host, dir := newHost(t, workerhost.Config{Limits: limits}), filepath.Join(root, folder)
			_, err := host.Install(t.Context(), dir, toolOptions(t, "com.example.p", dir, "index.js"))
			failsWith(t, err, want.kind, want.text)
			equal(t, errors.As(err, new(pluginsdk.Problems)), true)
			equal(t, len(host.List()), 0)
		})
	}
}

func TestReplacingAVersion(t *testing.T) {
	t.Parallel()
	root := installFolders(t)
	host, dir := newHost(t, workerhost.Config{}), filepath.Join(root, "v1")
	options := toolOptions(t, "com.example.p", dir, "index.js")
	first := enable(t, host, dir, options)
	equal(t, enable(t, host, dir, options), first)

	slow := begin(t.Context(), first, "slow", "")
	awaitLog(t, first, "slow")
	copyFile(t, root, "edits/version2.js", "v1/lib/version.js")
	second := enable(t, host, dir, options)
	equal(t, call(t, second, "version", ""), "2")
	result, err := slow()
	must(t, err)
	equal(t, result, "1")

	// A handle runs its own code, whatever the files hold by now, and keeps no process once it is replaced.
	equal(t, call(t, first, "version", ""), "1")
	eventually(t, "the old worker to go", func() bool { return first.Info().PID == 0 })
	copyFile(t, root, "edits/broken.js", "v1/lib/version.js")
	_, err = host.Install(t.Context(), dir, options)
	failsWith(t, err, nil, "lib/version.js:1")
	killWorker(t, second)
	equal(t, call(t, host.Get("com.example.p"), "version", ""), "2")
}

func TestCache(t *testing.T) {
	t.Parallel()
	root, cacheDir := installFolders(t), t.TempDir()
	dir := filepath.Join(root, "v1")
	// start reports whether installing ran the plugin's code, and the version that it then has.
	start := func(config string) (ran bool, version string) {
		options := toolOptions(t, "com.example.p", dir, "index.js")
		options.Config = []byte(config)
		plugin := enable(t, newHost(t, workerhost.Config{CacheDir: cacheDir}), dir, options)
		entries, _ := plugin.Log(0)
		equal(t, plugin.Info().PID != 0 && len(entries) == 0, false)
		return len(entries) > 0, call(t, plugin, "version", "")
	}
	missesOnce := func(config, version string) {
		t.Helper()
		for _, wantRan := range []bool{true, false} {
			if ran, got := start(config); ran != wantRan || got != version {
				t.Fatalf("ran code: %v, version %s; want %v, %s", ran, got, wantRan, version)
			}
		}
	}
	missesOnce("", "1")
	missesOnce(`{"a":1}`, "1")

	// A new file that an import now prefers is a change too.
	copyFile(t, root, "edits/version2.js", "v1/lib/version.ts")
	missesOnce("", "2")
	copyFile(t, root, "v1/lib/version.js", "v1/lib/version.ts")
	missesOnce("", "1")

	files, err := filepath.Glob(filepath.Join(cacheDir, "*"))
	must(t, err)
	equal(t, len(files), 1)
	data, err := os.ReadFile(files[0])
	must(t, err)
	data[len(data)/2]++
	must(t, os.WriteFile(files[0], data, 0o600))
	missesOnce("", "1")
}

func TestUncalledPluginKeepsNoProcess(t *testing.T) {
	t.Parallel()
	plugin := enableModule(t, newHost(t, workerhost.Config{}), "tools")
	eventually(t, "the proving worker to go", func() bool { return plugin.Info().PID == 0 })
	equal(t, call(t, plugin, "count", ""), "1")
	equal(t, plugin.Info().Crashes, 0)
}

func TestVerifyComesBeforeAnyCode(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(installFolders(t), "v1")
	host := newHost(t, workerhost.Config{OnEvent: func(event workerhost.Event) { t.Errorf("the plugin ran: %v", event) }})
	options := toolOptions(t, "com.example.p", dir, "index.js")
	options.Verify = func(inputs map[string]string) error {
		equal(t, len(inputs["lib/version.js"]), 64)
		return os.ErrPermission
	}
	_, err := host.Install(t.Context(), dir, options)
	failsWith(t, err, os.ErrPermission, "")
}

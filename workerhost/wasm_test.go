package workerhost_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/wasm/wasmtest"
)

func TestBuggyWebAssembly(t *testing.T) {
	t.Parallel()
	const short, long = 300 * time.Millisecond, time.Minute
	for tool, want := range map[string]struct {
		timeout time.Duration
		result  string
		kind    error
		text    string
		// crash is the kind of the crash that must follow, if any.
		crash error
	}{
		"spin":                       {short, "", workerhost.ErrTimeout, "", workerhost.ErrTimeout},
		"spinInTimer":                {short, `"started"`, nil, "", workerhost.ErrTimeout},
		"longCalls":                  {short, "", workerhost.ErrTimeout, "", workerhost.ErrTimeout},
		"hog":                        {long, "", workerhost.ErrMemory, "256 MB", workerhost.ErrMemory},
		"hogAtOnce":                  {long, "", workerhost.ErrMemory, "256 MB", workerhost.ErrMemory},
		"hogTable":                   {long, "", workerhost.ErrMemory, "256 MB", workerhost.ErrMemory},
		"hugeMemory":                 {long, "", workerhost.ErrMemory, "256 MB", workerhost.ErrMemory},
		"churn":                      {long, `"done"`, nil, "", nil},
		"recursion":                  {long, "", nil, "call stack", nil},
		"recursionThroughJavaScript": {long, "", nil, "call stack", nil},
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			buggy := enableModule(t, newHost(t, workerhost.Config{Limits: workerhost.Limits{ToolTimeout: want.timeout}}), "wasm")
			if want.result != "" {
				equal(t, call(t, buggy, tool, ""), want.result)
			} else {
				failsWith(t, callError(t, buggy, tool, ""), want.kind, want.text)
			}
			crashes := 0
			if want.crash != nil {
				crashes = 1
				eventually(t, "the crash", func() bool { return buggy.Info().Crashes > 0 })
				failsWith(t, buggy.Info().Err, want.crash, "crashed")
			}
			equal(t, call(t, buggy, "ping", ""), `"pong"`)
			equal(t, buggy.Info().Crashes, crashes)
		})
	}
}

func TestWebAssemblyMemoryGrowsMostOfTheWayToTheLimit(t *testing.T) {
	t.Parallel()
	megabytes := "60" // both the old bytes and the new count while it grows
	if runtime.GOOS == "linux" {
		megabytes = "180"
	}
	plugin := enableModule(t, newHost(t, workerhost.Config{}), "wasm")
	call(t, plugin, "garbage", "")
	equal(t, call(t, plugin, "grow", `{"megabytes":`+megabytes+`}`), megabytes)
}

// wasmPlugin returns a folder whose tool "run" calls a generated module, which its top level compiles.
func wasmPlugin(t testing.TB, functions, steps int) (dir string) {
	dir = t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "large.wasm"), wasmtest.Module(functions, steps), 0o644))
	must(t, os.WriteFile(filepath.Join(dir, "index.js"), []byte(`import { run } from "./large.wasm"; export const aiTools = { run }`), 0o644))
	return dir
}

func TestMachineCodeCache(t *testing.T) {
	t.Parallel()
	dir, cache := wasmPlugin(t, 50, 7), t.TempDir()
	start := func(id string) *workerhost.Host {
		host := newHost(t, workerhost.Config{CacheDir: cache})
		equal(t, call(t, enable(t, host, dir, toolOptions(t, id, dir, "index.js")), "run", ""), "7")
		return host
	}
	kept := func(want int) []string {
		t.Helper()
		files, err := filepath.Glob(filepath.Join(cache, "*.wasm", "*"))
		must(t, err)
		equal(t, len(files), want)
		return files
	}
	long := time.Now().Add(-time.Hour)
	rewritten := func(file string) bool {
		info, err := os.Stat(file)
		must(t, err)
		return info.ModTime().After(long.Add(time.Minute))
	}

	start("com.example.a")
	file := kept(1)[0]
	must(t, os.Chtimes(file, long, long))
	start("com.example.a")
	equal(t, rewritten(file), false)

	other := start("com.example.b") // the same module is compiled again
	kept(2)
	must(t, other.Uninstall(t.Context(), "com.example.b"))
	equal(t, kept(1)[0], file)

	code, err := os.ReadFile(file)
	must(t, err)
	code[len(code)/2]++
	must(t, os.WriteFile(file, code, 0o600))
	must(t, os.Chtimes(file, long, long))
	host := start("com.example.a")
	equal(t, rewritten(file), true)

	changed, err := host.Get("com.example.a").SetConfig(t.Context(), []byte(`{"new":1}`))
	must(t, err)
	equal(t, call(t, changed, "run", ""), "7")
	equal(t, kept(1)[0] != file, true)
}

func TestLoadThatCompilesGetsTheTimeOfAToolCall(t *testing.T) {
	t.Parallel()
	dir := wasmPlugin(t, 50, 7)
	const slow = `import { run } from "./large.wasm"; for (const end = Date.now() + 2300; Date.now() < end;) await new Promise((go) => setTimeout(go, 100)); export const aiTools = { run }`
	must(t, os.WriteFile(filepath.Join(dir, "index.js"), []byte(slow), 0o644))
	host := newHost(t, workerhost.Config{Limits: workerhost.Limits{LoadTimeout: 2 * time.Second}})
	equal(t, call(t, enable(t, host, dir, toolOptions(t, "com.example.slow", dir, "index.js")), "run", ""), "7")
}

func TestCompilingPastTheMemoryLimitSaysSo(t *testing.T) {
	t.Parallel()
	dir := wasmPlugin(t, 1, 30_000)
	_, err := newHost(t, workerhost.Config{Limits: workerhost.Limits{MemoryMB: 64}}).Install(t.Context(), dir, toolOptions(t, "com.example.large", dir, "index.js"))
	failsWith(t, err, workerhost.ErrMemory, "while it compiled WebAssembly")
}

// BenchmarkWebAssemblyStart is the time from no worker to the first result, with a module of 1 MB.
func BenchmarkWebAssemblyStart(b *testing.B) {
	for name, cache := range map[string]string{"compiled": "", "cached": b.TempDir()} {
		b.Run(name, func(b *testing.B) {
			dir := wasmPlugin(b, 1000, 55)
			plugin := enable(b, newHost(b, workerhost.Config{CacheDir: cache}), dir, toolOptions(b, "com.example.large", dir, "index.js"))
			for b.Loop() {
				must(b, plugin.Disable(b.Context()))
				must(b, plugin.Enable(b.Context()))
				call(b, plugin, "run", "")
			}
		})
	}
}

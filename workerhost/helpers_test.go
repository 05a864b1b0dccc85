package workerhost_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/workertest"
)

const modules = "../testdata/modules"

func TestMain(m *testing.M) { workertest.Main(m) }

func newHost(t testing.TB, config workerhost.Config) *workerhost.Host {
	t.Helper()
	config.WorkerCommand = workertest.Command()
	if config.Limits.LoadTimeout == 0 {
		config.Limits.LoadTimeout = time.Minute
	}
	host, err := workerhost.New(config)
	must(t, err)
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		host.Close(ctx)
	})
	return host
}

// toolOptions declare each word of the module's source as a tool, so that tests need no manifests.
func toolOptions(t testing.TB, id, dir, entry string) workerhost.Options {
	t.Helper()
	source, _ := os.ReadFile(filepath.Join(dir, entry))
	manifest := &pluginsdk.Manifest{ID: id, Entry: entry, Capabilities: []pluginsdk.Capability{pluginsdk.CapAITool}}
	words := append(regexp.MustCompile(`\w+`).FindAllString(string(source), -1), "constructor")
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
		manifest.Contributes.AITools = append(manifest.Contributes.AITools, pluginsdk.AITool{ID: word, Entry: word, Parameters: []byte("{}")})
	}
	return workerhost.Options{Manifest: manifest, Grant: manifest.Capabilities, OnDemand: true}
}

func enable(t testing.TB, host *workerhost.Host, dir string, options workerhost.Options) *workerhost.Plugin {
	t.Helper()
	plugin, err := host.Install(t.Context(), dir, options)
	must(t, err)
	must(t, plugin.Enable(t.Context()))
	return plugin
}

func enableModule(t testing.TB, host *workerhost.Host, name string) *workerhost.Plugin {
	t.Helper()
	return enable(t, host, modules, toolOptions(t, "com.example."+name, modules, name+".js"))
}

func call(t testing.TB, plugin *workerhost.Plugin, tool, arguments string) string {
	t.Helper()
	result, err := plugin.CallTool(t.Context(), tool, []byte(arguments))
	if err != nil {
		t.Fatalf("%s: %v", tool, err)
	}
	return string(result)
}

func callError(t testing.TB, plugin *workerhost.Plugin, tool, arguments string) error {
	_, err := plugin.CallTool(t.Context(), tool, []byte(arguments))
	return err
}

// begin starts a call, and returns what waits for its outcome.
func begin(ctx context.Context, plugin *workerhost.Plugin, tool, arguments string) func() (string, error) {
	var result []byte
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = plugin.CallTool(ctx, tool, []byte(arguments))
		done <- err
	}()
	return func() (string, error) {
		err := <-done
		return string(result), err
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func failsWith(t testing.TB, err, kind error, text string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %q, want %q with %q", err, kind, text)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func awaitLog(t testing.TB, plugin *workerhost.Plugin, text string) {
	t.Helper()
	eventually(t, "the log entry "+text, func() bool {
		entries, _ := plugin.Log(0)
		return slices.ContainsFunc(entries, func(entry workerhost.LogEntry) bool { return strings.Contains(entry.Message, text) })
	})
}

// fakeClock returns the function that moves the host's clock on.
func fakeClock(host *workerhost.Host) func(time.Duration) {
	var elapsed atomic.Int64
	start := time.Now()
	host.SetClock(func() time.Time { return start.Add(time.Duration(elapsed.Load())) })
	return func(by time.Duration) { elapsed.Add(int64(by)) }
}

// killWorker ends the plugin's process from outside, and waits until the host has counted that.
func killWorker(t testing.TB, plugin *workerhost.Plugin) {
	t.Helper()
	before := plugin.Info()
	process, err := os.FindProcess(before.PID)
	must(t, err)
	must(t, process.Kill())
	eventually(t, "the crash", func() bool {
		info := plugin.Info()
		return info.Crashes > before.Crashes && info.PID != before.PID
	})
}

package node_test

import (
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// The expected values are Bun's, from jstest/record.js.
func TestMatchesBun(t *testing.T) {
	for _, name := range []string{"pure/text", "pure/events", "pure/util", "pure/stream", "pure/crypto", "pure/zlib", "platform/modules", "platform/files"} {
		t.Run(name, func(t *testing.T) { jstest.Probes(t, "testdata/"+name+".js") })
	}
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestWhatIsLackingThrowsAndSaysWhy(t *testing.T) {
	p := jstest.Load(t, "testdata/platform/limits.js")
	for probe, want := range map[string]string{
		"spawn":             "child_process.spawn is not available to plugins",
		"socket":            "net.Socket is not available",
		"request":           "use fetch",
		"context":           "AsyncLocalStorage.run is not available",
		"cipher":            "@noble",
		"publicKeyAsSecret": "A key in PEM is not available",
		"exit":              "process.exit(1) is not available",
		"write":             "EROFS",
		"writeLater":        "EROFS",
		"openToWrite":       "EROFS",
		"outside":           "ENOENT: no such file or directory (a plugin sees only its own folder",
		"sibling":           "sees only its own folder",
		"computedCode":      "write its name as a string literal",
	} {
		if got := p.Call(t, probe); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", probe, got, want)
		}
	}
	expect(t, p.Call(t, "modules"), "[]")
	expect(t, p.Call(t, "inert"), `[{},"/plugin","linux",["plugin"],0]`)
	expect(t, strings.Join(p.Log, "|"), "info: out|error: error")
}

func TestTicksOutliveAStackOverflow(t *testing.T) {
	p := jstest.Load(t, "testdata/platform/limits.js")
	overflow, _ := goja.AssertFunction(p.Exports.Get("aiTools").ToObject(p.Realm.VM).Get("overflow"))
	if _, err := overflow(goja.Undefined()); err == nil {
		t.Fatal("the stack did not overflow")
	}
	p.Realm.SetOwner("the next call")
	expect(t, p.Call(t, "tick"), `"tick"`)
}

func TestWithoutThePlatform(t *testing.T) {
	p := jstest.Load(t, "testdata/pure/alone.js")
	expect(t, p.Call(t, "all"), `["a","[ 1 ]",["b"],"/plugin/c",0]`)
	expect(t, p.Call(t, "loose"), "[true,true,true,true,true,false,false]")
	for probe, want := range map[string]string{
		"process":  `process is not defined (set "platform": "node" in plugin.json)`,
		"document": "document is not defined", // the setting does not help the plugin's own code
	} {
		run, _ := goja.AssertFunction(p.Exports.Get("aiTools").ToObject(p.Realm.VM).Get(probe))
		_, err := run(goja.Undefined())
		expect(t, p.Module.DescribeError(err).Message, want)
	}
}

// BenchmarkFirstUse loads one module, with those that it needs, in a new realm.
func BenchmarkFirstUse(b *testing.B) {
	for _, name := range []string{"crypto", "events", "fs", "path", "process", "stream", "url", "util", "zlib"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				r := js.New(realm.Hooks{})
				load, _ := goja.AssertFunction(r.Provided("node").Get("builtin"))
				if _, err := load(goja.Undefined(), r.VM.ToValue(name)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

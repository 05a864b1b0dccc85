// Package jstest runs JavaScript probes on the plugin platform, in the test's own process.
package jstest

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dop251/goja"
	"github.com/google/go-cmp/cmp"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/compile"
	"github.com/pluginhost/pluginhost/workerhost/internal/inventory"
	"github.com/pluginhost/pluginhost/workerhost/internal/js"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/node"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// Plugin is a loaded module.
type Plugin struct {
	Realm   *realm.Realm
	Module  *js.Module
	Exports *goja.Object
	// Log has a "level: message" for each log entry, and an "uncaught: message" for each stray exception.
	Log []string
}

// Load compiles a file, with its folder as the plugin's, and runs its top-level code.
// A plugin.json there that names the Node platform is followed.
func Load(t testing.TB, file string) *Plugin {
	t.Helper()
	path, err := filepath.Abs(file)
	check(t, err)
	path, err = filepath.EvalSymlinks(path)
	check(t, err)
	dir := filepath.Dir(path)
	var manifest pluginsdk.Manifest
	if data, err := os.ReadFile(filepath.Join(dir, pluginsdk.ManifestFile)); err == nil {
		check(t, json.Unmarshal(data, &manifest))
	}
	bundle, err := compile.Build(compile.Request{Dir: dir, Entry: filepath.Base(path), Node: manifest.Platform == pluginsdk.PlatformNode})
	check(t, err)
	p := &Plugin{}
	p.Realm = js.New(realm.Hooks{
		Log:      func(level, message string) { p.Log = append(p.Log, level+": "+message) },
		Uncaught: func(_ any, err error) { p.Log = append(p.Log, "uncaught: "+p.Module.DescribeError(err).Message) },
	})
	var files *inventory.Inventory
	if bundle.ReadsFiles {
		files, err = inventory.Take(t.Context(), inventory.Scope{Dir: dir}, nil)
		check(t, err)
	}
	node.ProvideFiles(p.Realm, func(verb, name string) (value, data []byte, err error) { return files.Answer(dir, verb, name) })
	p.Module = js.NewModule(p.Realm, bundle.Code, bundle.SourceMap)
	promise, err := p.Module.Evaluate(func(exports *goja.Object) { p.Exports = exports })
	check(t, err)
	p.await(t, promise)
	return p
}

// Call runs a function of the export aiTools, and returns its awaited result as JSON.
func (p *Plugin) Call(t testing.TB, name string) string {
	t.Helper()
	vm := p.Realm.VM
	probe, ok := goja.AssertFunction(p.Exports.Get("aiTools").ToObject(vm).Get(name))
	if !ok {
		t.Fatalf("aiTools has no function %s", name)
	}
	value, err := probe(goja.Undefined())
	check(t, err)
	stringify, _ := goja.AssertFunction(vm.Get("JSON").ToObject(vm).Get("stringify"))
	text, err := stringify(goja.Undefined(), p.await(t, value))
	check(t, err)
	return text.String()
}

func (p *Plugin) await(t testing.TB, value goja.Value) goja.Value {
	t.Helper()
	if value.ExportType() != reflect.TypeFor[*goja.Promise]() {
		return value
	}
	promise := value.Export().(*goja.Promise)
	for promise.State() == goja.PromiseStatePending {
		timer := p.Realm.NextTimer()
		if timer == nil {
			t.Fatalf("the promise can never settle; log: %q", p.Log)
		}
		time.Sleep(time.Until(timer.Due()))
		p.Realm.Fire(timer)
	}
	if promise.State() == goja.PromiseStateRejected {
		thrown := p.Module.Describe(promise.Result())
		t.Fatalf("rejected: %s\n%s", thrown.Message, thrown.Stack)
	}
	return promise.Result()
}

// Probes holds each function of a file's aiTools against the value of the same
// name in the file's ".expected.json" neighbour.
func Probes(t *testing.T, file string) {
	t.Helper()
	data, err := os.ReadFile(strings.TrimSuffix(file, filepath.Ext(file)) + ".expected.json")
	check(t, err)
	var expected map[string]any
	check(t, json.Unmarshal(data, &expected))
	p := Load(t, file)
	names := p.Exports.Get("aiTools").ToObject(p.Realm.VM).Keys()
	if diff := cmp.Diff(slices.Sorted(slices.Values(names)), slices.Sorted(maps.Keys(expected))); diff != "" {
		t.Errorf("probes (-) and expected values (+) differ:\n%s", diff)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			var got any
			check(t, json.Unmarshal([]byte(p.Call(t, name)), &got))
			if diff := cmp.Diff(expected[name], got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

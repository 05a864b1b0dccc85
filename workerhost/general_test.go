package workerhost_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/boltstore"
)

const generalID = "com.example.general"

// general is a host with every surface, and the options of a plugin that asks for them all.
type general struct {
	testing.TB
	host    *workerhost.Host
	drawing *pluginsdk.Drawing
	storage *boltstore.Store
	options workerhost.Options
}

func newGeneral(t testing.TB, callTimeout time.Duration) *general {
	program, err := pluginsdk.ParseProgram([]byte(`{"name":"P","toolpaths":[{"id":"t1"}]}`))
	must(t, err)
	g := &general{TB: t, drawing: pluginsdk.EmptyDrawing("d", "D"), storage: boltstore.New(t.TempDir())}
	limits := workerhost.Limits{CallTimeout: cmp.Or(callTimeout, time.Minute)}
	g.host = newHost(t, workerhost.Config{Limits: limits, Drawing: g.drawing, Toolpaths: program, Storage: g.storage})
	g.options = workerhost.Options{Grant: pluginsdk.Capabilities(), Manifest: &pluginsdk.Manifest{
		ID: generalID, Entry: "general.js", Capabilities: pluginsdk.Capabilities(),
		Contributes: pluginsdk.Contributions{
			AITools:        []pluginsdk.AITool{{ID: "config", Entry: "config", Parameters: []byte("{}")}},
			Commands:       []pluginsdk.Command{{ID: "registered"}, {ID: "drow"}},
			Panels:         []pluginsdk.Export{{ID: "fixed", Entry: "fixedPanel"}, {ID: "gone", Entry: "gonePanel"}},
			PostProcessors: []pluginsdk.Export{{ID: "plain", Entry: "post"}},
			Operations:     []pluginsdk.Export{{ID: "drill", Entry: "drill"}},
		},
	}}
	return g
}

func (g *general) enable() *workerhost.Plugin { return enable(g, g.host, modules, g.options) }

func (g *general) events() string {
	events, _, err := g.storage.Get(g.Context(), generalID, "plugin:"+generalID+":events")
	must(g, err)
	return events
}

func (g *general) command(id, arguments string) (string, error) {
	result, err := g.host.Get(generalID).RunCommand(g.Context(), id, []byte(arguments))
	return string(result), err
}

func (g *general) use(method, arguments string) (string, error) {
	surface, method, _ := strings.Cut(method, ".")
	return g.command("use", fmt.Sprintf(`{"surface":%q,"method":%q,"args":[%s]}`, surface, method, arguments))
}

func (g *general) gives(want string) func(string, error) {
	return func(got string, err error) {
		g.Helper()
		must(g, err)
		equal(g, got, want)
	}
}

func (g *general) fails(kind error, text string) func(string, error) {
	return func(_ string, err error) {
		g.Helper()
		failsWith(g, err, kind, text)
	}
}

func text[T ~[]byte](result T, err error) (string, error) { return string(result), err }

func TestLifecycle(t *testing.T) {
	t.Parallel()
	g, ctx := newGeneral(t, 0), t.Context()
	plugin, err := g.host.Install(ctx, modules, g.options)
	must(t, err)
	equal(t, plugin.State(), workerhost.Installed)
	g.fails(workerhost.ErrNotRunning, "installed")(g.command("surfaces", ""))
	equal(t, g.events(), "")

	must(t, plugin.Enable(ctx))
	must(t, plugin.Enable(ctx))
	equal(t, g.events(), "activate;")
	plugin, err = plugin.SetConfig(ctx, []byte(`{"name": "two"}`))
	must(t, err)
	equal(t, g.events(), "activate;cleanup;deactivate;activate two;")

	_, err = plugin.SetConfig(ctx, []byte(`{"activate":"throw"}`))
	failsWith(t, err, nil, "activate failed: no licence")
	equal(t, len(plugin.Info().Panels), 3) // the old version is active again, and has registered its own
	_, err = plugin.SetConfig(ctx, []byte(`[]`))
	failsWith(t, err, workerhost.ErrBadValue, "object")
	equal(t, call(t, g.host.Get(generalID), "config", ""), `{"name":"two"}`)

	must(t, plugin.Disable(ctx))
	equal(t, strings.HasSuffix(g.events(), "activate two;cleanup;deactivate;"), true)
	equal(t, fmt.Sprint(plugin.State(), " ", plugin.Info().PID, " ", plugin.Info().Crashes), "disabled 0 0")

	must(t, g.storage.Set(ctx, generalID+".other", "key", "kept"))
	must(t, g.host.Uninstall(ctx, generalID))
	equal(t, g.events(), "")
	equal(t, g.host.Get(generalID), nil)
	failsWith(t, plugin.Enable(ctx), workerhost.ErrNotRunning, "uninstalled")
	kept, _, err := g.storage.Get(ctx, generalID+".other", "key")
	g.gives("kept")(kept, err)
}

func TestFailingActivateAndCleanup(t *testing.T) {
	t.Parallel()
	for how, kind := range map[string]error{"throw": nil, "hang": workerhost.ErrTimeout, "spin": workerhost.ErrTimeout} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			g := newGeneral(t, 500*time.Millisecond)
			g.options.Config = fmt.Appendf(nil, `{"activate":%q}`, how)
			plugin, err := g.host.Install(t.Context(), modules, g.options)
			must(t, err)
			failsWith(t, plugin.Enable(t.Context()), kind, "activate failed")
			equal(t, fmt.Sprint(plugin.State(), " ", plugin.Info().PID), "installed 0")

			// On demand it is a warning, and the tools work.
			g.options.OnDemand = true
			plugin = g.enable()
			equal(t, strings.Contains(plugin.Info().Warning, "activate failed"), true)
			if how == "throw" {
				equal(t, call(t, plugin, "config", ""), string(g.options.Config))
			}
			plugin, err = plugin.SetConfig(t.Context(), []byte(`{"name":"mended"}`))
			must(t, err)
			equal(t, plugin.Info().Warning+call(t, plugin, "config", ""), `{"name":"mended"}`)
		})
	}
	g := newGeneral(t, time.Second)
	g.options.Config, g.options.Grant = []byte(`{"cleanup":"hang"}`), nil
	plugin := g.enable()
	failsWith(t, plugin.Disable(t.Context()), workerhost.ErrTimeout, "cleanup")
	equal(t, fmt.Sprint(plugin.State(), " ", plugin.Info().PID), "disabled 0")
}

func TestShutdownOutlastsItsCaller(t *testing.T) {
	t.Parallel()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	g := newGeneral(t, 0)
	g.options.Config = []byte(`{"cleanup":"slow"}`)
	failsWith(t, g.enable().Disable(ended), context.Canceled, "")
	g.host.Close(t.Context())
	equal(t, g.events(), "activate;cleanup;deactivate;")

	// It cannot store anything once the plugin is uninstalled.
	g = newGeneral(t, 0)
	g.options.Config = []byte(`{"cleanup":"slow"}`)
	g.enable()
	must(t, g.host.Uninstall(ended, generalID))
	g.host.Close(t.Context())
	equal(t, g.events(), "")
}

func TestConcurrentChangesLeaveNoWorker(t *testing.T) {
	t.Parallel()
	for _, onDemand := range []bool{false, true} {
		g, ctx := newGeneral(t, 0), t.Context()
		g.options.OnDemand, g.options.Grant = onDemand, []pluginsdk.Capability{pluginsdk.CapAITool}
		first := g.enable()
		var group sync.WaitGroup
		for _, step := range []func() error{
			func() error { return first.Enable(ctx) },
			func() error { return first.Disable(ctx) },
			func() error { _, err := first.SetConfig(ctx, nil); return err },
			func() error { _, err := g.host.Install(ctx, modules, g.options); return err },
			func() error { return callError(t, first, "config", "") },
			func() error { return callError(t, g.host.Get(generalID), "config", "") },
		} {
			group.Go(func() {
				for range 15 {
					if err := step(); err != nil && !errors.Is(err, workerhost.ErrNotRunning) {
						t.Error(err)
					}
					time.Sleep(5 * time.Millisecond)
				}
			})
		}
		group.Wait()
		must(t, first.Disable(ctx))
		equal(t, first.Info().Crashes, 0)
		eventually(t, "every worker to go", func() bool { return g.host.Processes() == 0 })
	}
}

func TestGrants(t *testing.T) {
	t.Parallel()
	g := newGeneral(t, 0)
	g.options.Grant = []pluginsdk.Capability{pluginsdk.CapToolpathRead, pluginsdk.CapDrawingRead}
	plugin := g.enable()
	g.gives(`{"pluginId":"com.example.general","capabilities":["drawing:read","toolpath:read"],"config":[],` +
		`"log":["debug","info","warn","error"],"drawing":["read"],"toolpath":["list","program"]}`)(g.command("surfaces", ""))
	failsWith(t, callError(t, plugin, "config", ""), workerhost.ErrCapabilityDenied, `may not use "ai:tool"`)
	g.fails(workerhost.ErrCapabilityDenied, "ui:panel")(text(plugin.Panel(t.Context(), "fixed")))
	failsWith(t, plugin.Forge([]byte(`{"Method":"storage.set","Arguments":["k","v"]}`)), workerhost.ErrCapabilityDenied, "storage")
	failsWith(t, plugin.Forge([]byte(`{"Method":"drawing.patch","Arguments":[{}]}`)), workerhost.ErrCapabilityDenied, "drawing:write")
	failsWith(t, plugin.Forge([]byte(`{"Method":"toolpath.program"}`)), workerhost.ErrCrashed, "protocol")

	g.options.Manifest.Capabilities = nil
	_, err := g.host.Install(t.Context(), modules, g.options)
	failsWith(t, err, workerhost.ErrCapabilityDenied, "does not ask")
	_, err = newHost(t, workerhost.Config{}).Install(t.Context(), modules, newGeneral(t, 0).options)
	failsWith(t, err, workerhost.ErrCapabilityDenied, "has no Drawing")
}

func TestSurfaces(t *testing.T) {
	t.Parallel()
	g := newGeneral(t, 0)
	g.enable()

	g.gives("2")(g.command("draw", `{"count":2}`))
	before, err := text(g.drawing.Read(t.Context()))
	must(t, err)
	g.gives("2")(g.use("drawing.patch", `{"_tag":"RemoveEntity","id":"x"}`))
	g.fails(pluginsdk.ErrInvalidPatch, "no entity")(g.use("drawing.patch",
		`{"_tag":"UpdateEntity","id":"x","entity":{"_tag":"Text","id":"x","layerId":"layer-0","visible":true,"locked":false}}`))
	g.fails(pluginsdk.ErrInvalidPatch, "_tag")(g.use("drawing.patch", ""))
	g.gives(before)(g.use("drawing.read", ""))

	g.gives(`[{"id":"t1"}]`)(g.use("toolpath.list", ""))
	g.gives(`{"name":"P","toolpaths":[{"id":"t1"}]}`)(g.use("toolpath.program", `"t1"`))
	g.gives("null")(g.use("toolpath.program", `"t2"`))

	g.gives("null")(g.use("storage.set", `"a/b",""`))
	g.gives(`""`)(g.use("storage.get", `"a/b"`))
	g.gives(`["RangeError",true]`)(g.command("caught", `{"surface":"storage","method":"get","args":["../x"]}`))
	g.fails(workerhost.ErrBadKey, "may not escape")(g.use("storage.set", `"/x","v"`))
	g.fails(workerhost.ErrBadValue, "must be a string")(g.use("storage.set", `"k",1`))
	g.fails(workerhost.ErrQuotaExceeded, "may store")(g.command("fill", `{"key":"big","megabytes":32}`))
	g.fails(workerhost.ErrQuotaExceeded, "may store")(g.command("fill", `{"key":"big","megabytes":64}`))
	g.gives("null")(g.command("fill", `{"key":"big","megabytes":15,"unit":"\""}`))
	g.fails(workerhost.ErrQuotaExceeded, "16 MiB")(g.command("fill", `{"key":"more","megabytes":1}`))
	g.gives(`["a/b","big","events"]`)(g.use("storage.keys", ""))
	g.gives("null")(g.use("storage.delete", `"big"`))
	g.gives("null")(g.command("fill", `{"key":"more","megabytes":1}`))
	g.fails(workerhost.ErrBadValue, "needs {id, title")(g.use("ui.registerCommand", `{"id":1}`))
}

func TestContributions(t *testing.T) {
	t.Parallel()
	g, ctx := newGeneral(t, 0), t.Context()
	plugin := g.enable()
	g.gives(`{"handled":[1]}`)(g.command("registered", "[1]"))
	g.fails(workerhost.ErrNoSuchExport, "toString")(g.command("toString", ""))
	g.gives(`{"type":"text"}`)(text(plugin.Panel(ctx, "fixed")))
	g.gives(`{"type":"list"}`)(text(plugin.Panel(ctx, "late")))
	g.fails(workerhost.ErrNoSuchExport, "gonePanel")(text(plugin.Panel(ctx, "gone")))
	g.gives("(P)")(plugin.RunPostProcessor(ctx, "plain", []byte(`{"name":"P"}`), nil))
	g.fails(workerhost.ErrBadValue, "string")(plugin.RunPostProcessor(ctx, "plain", []byte(`{}`), []byte(`{"text":1}`)))

	input := workerhost.OperationInput{Params: []byte(`{"z":-2}`), Geometry: []byte(`[{}]`), Tool: []byte(`"T"`)}
	g.gives(`{"tool":"T","stock":null,"moves":[{"_tag":"Rapid","to":{"x":1,"y":0,"z":-2}}]}`)(text(plugin.RunOperation(ctx, "drill", input)))
	g.fails(workerhost.ErrBadValue, "moves[0].to")(text(plugin.RunOperation(ctx, "drill", workerhost.OperationInput{})))
	g.gives(`{"type":"object"}`)(text(plugin.OperationSchema(ctx, "drill")))

	missing := plugin.MissingExports()
	equal(t, len(missing), 2)
	equal(t, missing[0].Field+" "+missing[0].Suggestion, `contributes.commands[1].id did you mean "draw"?`)
	equal(t, missing[1].Field, "contributes.panels[1].entry")
	equal(t, len(plugin.Info().Panels), 3)
}

func BenchmarkAddEntities(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			g := newGeneral(b, 0)
			g.enable()
			for b.Loop() {
				_, err := g.command("draw", fmt.Sprintf(`{"count":%d}`, count))
				must(b, err)
			}
		})
	}
}

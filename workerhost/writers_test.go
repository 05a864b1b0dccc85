package workerhost_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/boltstore"
)

func TestAStatelessPluginLosesNoUpdateOfItsStorage(t *testing.T) {
	t.Parallel()
	options := withWriteTools(toolOptions(t, "com.example.counter", modules, "counter.js"))
	options.Manifest.Stateless = true
	options.Manifest.Access.Storage, options.Access.Storage = &pluginsdk.StorageAccess{Why: "Counts."}, true
	plugin := enable(t, newHost(t, workerhost.Config{Storage: boltstore.New(t.TempDir())}), modules, options)

	var writes []func() (string, error)
	for range 12 {
		writes = append(writes, begin(t.Context(), plugin, "add_w", ""))
	}
	for _, await := range writes {
		_, err := await()
		must(t, err)
	}
	equal(t, call(t, plugin, "total", ""), "12")

	// A write under way keeps no read waiting. A write that gives up behind it has not begun.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	begin(ctx, plugin, "never_w", "")
	awaitLog(t, plugin, "waiting")
	equal(t, call(t, plugin, "total", ""), "12")
	brief, stop := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer stop()
	_, err := plugin.CallTool(brief, "add_w", nil)
	equal(t, errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, workerhost.ErrBegan), true)
	cancel()
	equal(t, call(t, plugin, "add_w", ""), "13")
}

func TestStatelessCommandsLoseNoUpdateEither(t *testing.T) {
	t.Parallel()
	manifest := &pluginsdk.Manifest{ID: "com.example.counter", Entry: "counter.js", Stateless: true, Capabilities: []pluginsdk.Capability{pluginsdk.CapStorage}}
	plugin := enable(t, newHost(t, workerhost.Config{Storage: boltstore.New(t.TempDir())}), modules, workerhost.Options{Manifest: manifest, Grant: manifest.Capabilities})
	var commands sync.WaitGroup
	for range 6 {
		commands.Go(func() {
			if _, err := plugin.RunCommand(t.Context(), "add", nil); err != nil {
				t.Error(err)
			}
		})
	}
	commands.Wait()
	count, err := plugin.RunCommand(t.Context(), "add", nil)
	must(t, err)
	equal(t, string(count), "7")
}

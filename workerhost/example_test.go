package workerhost_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/boltstore"
)

// The program has called workerhost.Main first in main.
func Example() {
	ctx := context.Background()
	host, err := workerhost.New(workerhost.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer host.Close(ctx)

	plugin, err := host.Install(ctx, "../pluginsdk/examples/com.example.bolt-circle", workerhost.Options{Grant: []pluginsdk.Capability{pluginsdk.CapAITool}})
	if err == nil {
		err = plugin.Enable(ctx)
	}
	if err != nil {
		log.Print(err)
		return
	}
	_, err = plugin.CallTool(ctx, "bolt_circle", []byte(`{"count":6,"diameter":80}`))
	fmt.Println(plugin.State(), err)
	_, err = plugin.CallTool(ctx, "bolt_square", nil)
	fmt.Println(errors.Is(err, workerhost.ErrNoSuchTool))
	// Output:
	// enabled <nil>
	// true
}

// An application lends its drawing and storage, and grants a plugin less than it asks for.
func ExampleHost_Install() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "storage")
	defer os.RemoveAll(dir)
	host, err := workerhost.New(workerhost.Config{Drawing: pluginsdk.EmptyDrawing("d1", "Bracket"), Storage: boltstore.New(dir)})
	if err != nil {
		log.Print(err)
		return
	}
	defer host.Close(ctx)

	grant := []pluginsdk.Capability{pluginsdk.CapDrawingWrite, pluginsdk.CapStorage}
	plugin, err := host.Install(ctx, "../pluginsdk/examples/com.example.plate", workerhost.Options{Grant: grant})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(plugin.State(), plugin.Info().Granted)
	_, err = plugin.Panel(ctx, "holes")
	fmt.Println(err)
	// Output:
	// installed [drawing:read drawing:write storage]
	// Plugin com.example.plate may not use "ui:panel": it was not granted at install time
}

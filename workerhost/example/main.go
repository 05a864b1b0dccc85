// Command example embeds the host: it runs a plugin's command on a drawing, and prints the drawing.
//
//	go run ./workerhost/example pluginsdk/examples/com.example.plate frame pluginsdk/examples/com.example.plate/drawing.json
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

func main() {
	workerhost.Main() // in a worker process, this never returns
	if len(os.Args) != 4 {
		log.Fatal("usage: example PLUGIN_FOLDER COMMAND DRAWING.json")
	}
	ctx := context.Background()
	drawing := must(pluginsdk.ParseDrawing(must(os.ReadFile(os.Args[3]))))
	host := must(workerhost.New(workerhost.Config{Drawing: drawing}))
	defer host.Close(ctx)

	grant := []pluginsdk.Capability{pluginsdk.CapDrawingWrite, pluginsdk.CapUIPanel}
	plugin := must(host.Install(ctx, os.Args[1], workerhost.Options{Grant: grant}))
	must(plugin, plugin.Enable(ctx))
	must(plugin.RunCommand(ctx, os.Args[2], nil))
	fmt.Println(string(must(drawing.Read(ctx))))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Command sidecar hosts plugins, and offers their tools to assistants over HTTP, MCP and the command line.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/pluginhost/pluginhost/workerhost"
)

func main() {
	workerhost.Main()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:]))
}

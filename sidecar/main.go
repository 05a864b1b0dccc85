// Command sidecar hosts plugins, and offers their tools to assistants over HTTP, MCP and the command line.
package main

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/pluginhost/pluginhost/internal/spin"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/standby"
)

func main() {
	workerhost.Main()
	if len(os.Args) > 1 && slices.Contains([]string{"serve", "mcp", "call"}, os.Args[1]) {
		standby.Start()
	}
	paceCollector()
	spin.NarrowWhilePolling()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	status := run(ctx, os.Args[1:])
	standby.Stop()
	os.Exit(status)
}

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
	stoppers := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		stoppers = append(stoppers, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), stoppers...)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	status := run(ctx, os.Args[1:])
	standby.Stop()
	os.Exit(status)
}

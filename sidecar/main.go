// Command sidecar hosts plugins, and offers their tools to assistants over HTTP, MCP and the command line.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/standby"
)

// heapFloor is never touched, so it takes no memory. It keeps the collector from
// running hundreds of times a second on a small heap, without letting a large one grow as a high GOGC would.
var heapFloor []byte //nolint:unused // only its size matters

func main() {
	workerhost.Main()
	if len(os.Args) > 1 && slices.Contains([]string{"serve", "mcp", "call"}, os.Args[1]) {
		standby.Start()
	}
	paceCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	status := run(ctx, os.Args[1:])
	standby.Stop()
	os.Exit(status)
}

// paceCollector also lets a start, or a short command, finish before
// the first collection, and then gives the start's garbage back.
func paceCollector() {
	usual := debug.SetGCPercent(1000)
	heapFloor = make([]byte, 16<<20) // later, it could get used pages, and clearing those would touch it all
	time.AfterFunc(100*time.Millisecond, func() {
		debug.SetGCPercent(usual)
		debug.FreeOSMemory()
	})
}

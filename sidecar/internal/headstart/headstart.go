// Package headstart starts the first worker of a command that calls tools.
//
// Go initialises a package once its imports are, so this one comes before the
// slow ones. Those are most of a start, of the sidecar and of a worker alike.
package headstart

import (
	"os"
	"slices"

	"github.com/pluginhost/pluginhost/workerhost/standby"
)

func init() {
	if len(os.Args) > 1 && slices.Contains([]string{"serve", "mcp", "call"}, os.Args[1]) {
		standby.Start()
	}
}

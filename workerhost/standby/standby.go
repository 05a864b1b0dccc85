// Package standby starts a worker ahead of need, for a program that calls a
// plugin as soon as it has started. The two then start side by side.
package standby

import (
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/child"
)

// Start starts the running program as a blank worker, and does not wait for it.
// The first host with no WorkerCommand that needs a process takes it. Unused,
// it ends after 250 ms. Never call it in a worker.
func Start() {
	child.StartStandby()
	time.AfterFunc(250*time.Millisecond, Stop)
}

// Stop ends the blank worker, if there still is one, and blocks until it is gone.
func Stop() { child.StopStandby() }

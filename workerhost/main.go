package workerhost

import (
	"errors"
	"os"
	"sync/atomic"

	"github.com/pluginhost/pluginhost/workerhost/internal/child"
	"github.com/pluginhost/pluginhost/workerhost/internal/worker"
)

var mainCalled atomic.Bool

// Main must come first in main or TestMain. In a worker process it serves the
// host and never returns; otherwise it returns at once.
func Main() {
	if IsWorker() {
		worker.Run()
	}
	mainCalled.Store(true)
}

// IsWorker reports whether this process is a worker, so that an init function can leave out what only the host needs.
func IsWorker() bool {
	n := len(os.Args)
	return n >= 3 && os.Args[n-2] == child.Argument
}

func ownCommand() ([]string, error) {
	if !mainCalled.Load() {
		return nil, errors.New("workerhost: call workerhost.Main() first in main or TestMain, or set Config.WorkerCommand")
	}
	return child.OwnCommand()
}

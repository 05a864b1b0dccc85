package workerhost

import (
	"errors"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/pluginhost/pluginhost/workerhost/internal/worker"
)

// workerArgument marks a process as a worker. The plugin's id follows it, for process listings.
const workerArgument = "--plugin-worker"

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
	return n >= 3 && os.Args[n-2] == workerArgument
}

func ownCommand() ([]string, error) {
	if !mainCalled.Load() {
		return nil, errors.New("workerhost: call workerhost.Main() first in main or TestMain, or set Config.WorkerCommand")
	}
	if runtime.GOOS == "linux" {
		return []string{"/proc/self/exe"}, nil // still this build after an upgrade has replaced the file
	}
	path, err := os.Executable()
	return []string{path}, err
}

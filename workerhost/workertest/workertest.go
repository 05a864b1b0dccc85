// Package workertest lets the tests of a package run real workers.
package workertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/pluginhost/pluginhost/workerhost"
)

var command []string

// Main is a package's whole TestMain. The test binary is then its own worker.
// Under the race detector, which triples a worker's memory, it builds a plain one.
func Main(m *testing.M) {
	workerhost.Main()
	os.Exit(run(m))
}

// Command is the value for Config.WorkerCommand.
func Command() []string { return command }

func run(m *testing.M) int {
	build, _ := debug.ReadBuildInfo()
	if build == nil || !slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return m.Run()
	}
	dir, err := os.MkdirTemp("", "worker")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	command = []string{filepath.Join(dir, "worker.exe")}
	compile := exec.Command("go", "build", "-o", command[0], "github.com/pluginhost/pluginhost/workerhost/workertest/worker")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := compile.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "cannot build the worker: %v\n%s", err, output)
		return 1
	}
	return m.Run()
}

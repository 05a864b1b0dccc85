// Package python finds Python packages and entry points by reading files, and
// starts a module from a known place. It runs no installed package's code.
package python

import (
	"context"
	_ "embed" // the two scripts
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/addon/internal/process"
)

var (
	//go:embed ask.py
	askScript string
	//go:embed launch.py
	launchScript string
)

// safePath keeps the working directory off sys.path from the very start.
const safePath = "PYTHONSAFEPATH=1"

// Interpreter is one Python installation or virtual environment.
type Interpreter struct {
	executable string
	sites      []string
}

// Find asks the user's Python where it is and where its packages are. Calls
// then go straight to it, past any version manager's shim.
func Find(ctx context.Context, env []string) (*Interpreter, error) {
	candidates := []string{"python3", "python"}
	if venv := os.Getenv("VIRTUAL_ENV"); venv != "" {
		candidates = append([]string{filepath.Join(venv, "bin", "python"), filepath.Join(venv, "Scripts", "python")}, candidates...)
	}
	failure := errors.New("python3 is not on the PATH")
	for _, candidate := range candidates {
		program, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		argv := []string{program, "-E", "-S", "-c", askScript}
		if os.Getenv("PYTHONNOUSERSITE") != "" { // -E hides it
			argv = []string{program, "-s", "-E", "-S", "-c", askScript}
		}
		out, err := process.Run(ctx, process.Spec{Argv: argv, Env: env, Deadline: 20 * time.Second, MaxStdout: 1 << 20, MaxStderr: 1 << 20, MaxMemory: 1 << 30})
		paths := strings.Split(string(out.Stdout), "\x00")
		if err == nil && out.ExitCode == 0 && len(paths) > 1 && filepath.IsAbs(paths[0]) {
			return &Interpreter{executable: paths[0], sites: paths[1 : len(paths)-1]}, nil
		}
		failure = fmt.Errorf("%s does not start as Python 3", program)
	}
	return nil, failure
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

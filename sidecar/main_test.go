package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pluginhost/pluginhost/internal/killtest"
	"github.com/pluginhost/pluginhost/workerhost"
)

func TestMain(m *testing.M) {
	workerhost.Main()
	killtest.Main(func(arguments []string) error {
		if status := run(context.Background(), arguments); status != 0 {
			return fmt.Errorf("exit status %d", status)
		}
		return nil
	})
	testscript.Main(m, map[string]func(){"sidecar": main})
}

// TestScripts runs the real command. In a script, the data directory is
// $WORK/data and $ROOT is the checkout.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Values["test"] = env.T()
			env.Setenv("ROOT", root)
			env.Setenv("CI", os.Getenv("CI"))
			env.Setenv("SIDECAR_DATA_DIR", filepath.Join(env.WorkDir, "data"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "documented": expectDocumented, "needs": needs, "cpdir": copyDir},
	})
}

// expectStatus is "status N PROGRAM ARGUMENT…".
func expectStatus(script *testscript.TestScript, _ bool, arguments []string) {
	status := 0
	err := script.Exec(arguments[1], arguments[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		script.Check(err)
	}
	if strconv.Itoa(status) != arguments[0] {
		script.Fatalf("exit status %d, want %s", status, arguments[0])
	}
}

// copyDir is "cpdir FROM TO".
func copyDir(script *testscript.TestScript, _ bool, arguments []string) {
	script.Check(os.CopyFS(script.MkAbs(arguments[1]), os.DirFS(script.MkAbs(arguments[0]))))
}

// needs is "needs PROGRAM". Without it the script is skipped, or fails in CI.
func needs(script *testscript.TestScript, _ bool, arguments []string) {
	needProgram(script.Value("test").(testing.TB), arguments[0])
}

package sandbox

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const childVariable = "SANDBOX_TEST_CHILD"

type report struct {
	InForce []string
	Could   []string
}

func TestMain(m *testing.M) {
	if mode := os.Getenv(childVariable); mode != "" {
		child(mode, os.Args[1], os.Args[2])
		syscall.Exit(0)
	}
	os.Exit(m.Run())
}

// child tries each thing on what the test made for it, and reports what worked.
func child(mode, dir, address string) {
	var result report
	switch mode {
	case "worker":
		result.InForce = Enter("", 1<<40)
	case "compiler":
		result.InForce = Enter(filepath.Join(dir, "plugin"), 1<<40)
	}
	try := func(what string, err error) {
		if err == nil {
			result.Could = append(result.Could, what)
		}
	}
	_, err := os.ReadFile(filepath.Join(dir, "plugin", "own"))
	try("read its own file", err)
	_, err = os.ReadFile(filepath.Join(dir, "other"))
	try("read another file", err)
	try("write", os.WriteFile(filepath.Join(dir, "plugin", "new"), nil, 0o600))
	_, err = net.Dial("tcp", address)
	try("connect", err)
	_, err = syscall.Socket(syscall.AF_INET, syscall.SOCK_DGRAM, 0)
	try("make a socket", err)
	_, err = syscall.ForkExec("/bin/true", nil, nil)
	try("start a process", err)
	try("signal its parent", syscall.Kill(os.Getppid(), 0))

	var locked sync.WaitGroup
	locked.Add(16)
	for range 16 {
		go func() {
			runtime.LockOSThread()
			locked.Done()
			select {}
		}()
	}
	locked.Wait()
	try("start threads", nil)
	encoded, _ := json.Marshal(result)
	fmt.Println(string(encoded))
}

func TestEnter(t *testing.T) {
	dir := t.TempDir()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if err := os.Mkdir(filepath.Join(dir, "plugin"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"plugin/own", "other"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for mode, want := range map[string][]string{
		"free":     {"read its own file", "read another file", "write", "connect", "make a socket", "start a process", "signal its parent", "start threads"},
		"compiler": {"read its own file", "start threads"},
		"worker":   {"start threads"},
	} {
		t.Run(mode, func(t *testing.T) {
			command := exec.Command(os.Args[0], dir, listener.Addr().String())
			command.Env, command.Stderr = []string{childVariable + "=" + mode}, os.Stderr
			output, err := command.Output()
			var got report
			if err != nil || json.Unmarshal(output, &got) != nil {
				t.Fatalf("%v: %s", err, output)
			}
			needs := map[string][]string{"worker": {"seccomp"}, "compiler": {"seccomp", "landlock"}}[mode]
			if slices.ContainsFunc(needs, func(name string) bool { return !slices.Contains(got.InForce, name) }) {
				if os.Getenv("CI") == "true" && !slices.Contains(got.InForce, "seccomp") {
					t.Fatal("seccomp is not in force")
				}
				t.Skipf("this kernel gives only: %s", strings.Join(got.InForce, ", "))
			}
			if diff := cmp.Diff(want, got.Could); diff != "" {
				t.Errorf("what it could do (-want +got):\n%s", diff)
			}
		})
	}
}

package workerhost_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/workertest"
)

const tryByItself = "--try-by-itself"

// In a worker that is started with tryByItself, a file and an address, SIGUSR1 makes
// Go code try to open both without the host. Its exit status is 40 and the number that worked.
func init() {
	if !workerhost.IsWorker() || os.Args[1] != tryByItself {
		return
	}
	file, address, told := os.Args[2], os.Args[3], make(chan os.Signal, 1)
	signal.Notify(told, syscall.SIGUSR1)
	go func() {
		<-told
		_, readErr := os.ReadFile(file)
		_, dialErr := net.Dial("tcp", address)
		_, socketErr := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
		errs := []error{readErr, dialErr, socketErr, os.WriteFile(file, nil, 0o600)}
		os.Exit(40 + len(slices.DeleteFunc(errs, func(err error) bool { return err != nil })))
	}()
}

func TestAWorkerWithEveryGrantOpensNothingItself(t *testing.T) {
	t.Parallel()
	if workertest.Command() != nil {
		t.Skip("under the race detector, the worker is another program")
	}
	s := newShop(t, func(s *shop) {
		s.config.WorkerCommand = []string{"/proc/self/exe", tryByItself, s.save("a.nc", "G21"), s.erp.address().String()}
	})
	s.gives("everything_w", nil, `["ok",["a.nc"],[]]`)
	info := s.Info()
	if !slices.Contains(info.Sandbox, "seccomp") {
		t.Skip("this kernel has no seccomp")
	}
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", info.PID))
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, "socket:") || strings.HasPrefix(target, s.root) {
			t.Errorf("the worker holds %s", target)
		}
	}
	must(t, syscall.Kill(info.PID, syscall.SIGUSR1))
	eventually(t, "the worker to exit", func() bool { return s.Info().Err != nil })
	failsWith(t, s.Info().Err, workerhost.ErrCrashed, "exit status 40")
	s.holds("a.nc", "G21")
}

func TestPipesAreRefusedAndModesKept(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	must(t, syscall.Mkfifo(filepath.Join(s.parts, "pipe"), 0o600))
	s.gives("file", on("text", "pipe"), "AccessError NOT_A_FILE")
	s.gives("file_w", on("write", "pipe"), "AccessError NOT_A_FILE")
	for _, action := range []string{"text", "list", "stat", "write", "remove"} {
		s.gives("file_w", on(action, "pipe/a"), "ENOTDIR")
	}
	s.gives("file", on("list", "pipe"), "ENOTDIR")
	failsWith(t, workerhost.CheckFolder(filepath.Join(s.parts, "pipe")), nil, "not a folder")

	path := s.save("shared.nc", "old")
	must(t, os.Chmod(path, 0o666))
	s.gives("file_w", on("write", "shared.nc"), "null")
	info, err := os.Stat(path)
	must(t, err)
	equal(t, info.Mode(), 0o666)
	must(t, os.Chmod(path, 0o444))
	s.gives("file_w", on("write", "shared.nc"), "marked read-only")
}

// A limit on the size of files fails a write half way, as a full disk does. It holds for the whole process, so this test gets its own.
func TestAFailedWriteLosesNothing(t *testing.T) {
	t.Parallel()
	if os.Getenv("TEST_ALONE") == "" {
		alone := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		alone.Env = append(os.Environ(), "TEST_ALONE=1")
		if output, err := alone.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	s := newShop(t)
	s.save("a.nc", "old")
	s.gives("store_w", input{"action": "set", "key": "k", "value": "old"})
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()

	s.gives("fill_w", input{"path": "a.nc", "size": 2 << 20}, `cannot write \"a.nc\" in the folder parts: file too large`)
	s.holds("a.nc", "old")
	entries, _ := os.ReadDir(s.parts)
	equal(t, len(entries), 1)
	s.gives("store_w", input{"action": "set", "key": "k", "value": strings.Repeat("a", 2<<20)}, "file too large")
	s.gives("store", input{"action": "get", "key": "k"}, `"old"`)
}

package workerhost_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pluginhost/pluginhost/workerhost"
)

func TestWorkerIsConfined(t *testing.T) {
	t.Setenv("SIDECAR_API_KEY", "secret")
	plugin := enableModule(t, newHost(t, workerhost.Config{}), "tools")
	call(t, plugin, "count", "")
	info := plugin.Info()
	environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", info.PID))
	must(t, err)
	for variable := range strings.SplitSeq(strings.TrimRight(string(environment), "\x00"), "\x00") {
		equal(t, strings.HasPrefix(variable, "GO"), true)
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", info.PID))
	must(t, err)
	equal(t, slices.Contains(info.Sandbox, "seccomp"), strings.Contains(string(status), "Seccomp:\t2"))
	equal(t, info.ResidentBytes > 1<<20, true)
}

func TestFrozenWorkerIsKilled(t *testing.T) {
	t.Parallel()
	plugin := enableModule(t, newHost(t, workerhost.Config{Limits: workerhost.Limits{ToolTimeout: 500 * time.Millisecond}}), "tools")
	call(t, plugin, "count", "")
	pid := plugin.Info().PID
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	eventually(t, "the worker to stop", func() bool {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		return strings.Contains(string(status), "(stopped)")
	})
	failsWith(t, callError(t, plugin, "count", ""), workerhost.ErrTimeout, "")
	eventually(t, "the crash", func() bool { return plugin.Info().Crashes == 1 })
	equal(t, call(t, plugin, "count", ""), "1")
}

func TestPausedWorkerKeepsItsState(t *testing.T) {
	t.Parallel()
	plugin := callsPlugin(t, workerhost.Limits{ToolTimeout: time.Second})
	worker := answer(t, plugin, "worker")
	answer(t, plugin, "startWebAssembly") // from then on, a long gap between ticks may also be its work
	spinning := begin(t.Context(), plugin, "untilAborted", "")
	awaitLog(t, plugin, "spinning")
	pid := plugin.Info().PID
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	_, err := spinning()
	failsWith(t, err, workerhost.ErrTimeout, "")
	time.Sleep(200 * time.Millisecond)
	must(t, syscall.Kill(pid, syscall.SIGCONT))
	equal(t, answer(t, plugin, "worker"), worker)
}

func TestCloseLeavesNothing(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	host := newHost(t, workerhost.Config{})
	plugin := enableModule(t, host, "tools")
	sleeping := begin(t.Context(), plugin, "busy", `{"ms":100}`)
	awaitLog(t, plugin, "busy")
	pid := plugin.Info().PID
	must(t, syscall.Kill(pid, syscall.SIGTERM)) // as systemd does when it stops the host
	must(t, syscall.Kill(pid, syscall.SIGINT))
	host.Close(t.Context())

	result, err := sleeping()
	must(t, err)
	equal(t, result, `"done"`)
	equal(t, syscall.Kill(pid, 0), error(syscall.ESRCH))
	failsWith(t, callError(t, plugin, "count", ""), workerhost.ErrNotRunning, "")
}

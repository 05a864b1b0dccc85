package main

import (
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"

	seccomp "github.com/elastic/go-seccomp-bpf"
)

// withoutLandlock runs a command as a container does whose profile withholds Landlock.
func withoutLandlock(t *testing.T, arguments ...string) string {
	var output []byte
	var err error
	var child sync.WaitGroup
	child.Go(func() {
		runtime.LockOSThread() // for good: the filter is on this thread alone, which ends with the goroutine
		err = seccomp.LoadFilter(seccomp.Filter{NoNewPrivs: true, Policy: seccomp.Policy{
			DefaultAction: seccomp.ActionAllow,
			Syscalls:      []seccomp.SyscallGroup{{Action: seccomp.ActionErrno, Names: []string{"landlock_create_ruleset"}}},
		}})
		if err == nil {
			output, err = exec.CommandContext(t.Context(), "sidecar", arguments...).CombinedOutput()
		}
	})
	if child.Wait(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

func TestAWeakerSandboxShowsAfterAWarmStart(t *testing.T) {
	enterStored(t, "v1")
	outputOf(t, "plugin list") // fills the cache
	const warning = "denies landlock, so plugins run in a weaker sandbox"
	listed := withoutLandlock(t, "plugin", "list", "--json")
	if strings.Count(listed, `"sandbox": "seccomp, rlimit"`) != 2 || strings.Count(listed, warning) != 1 {
		t.Errorf("plugin list gives %s", listed)
	}
	if called := withoutLandlock(t, "call", "plugin_com_example_gear_config"); !strings.Contains(called, warning) {
		t.Errorf("call gives %s", called)
	}
}

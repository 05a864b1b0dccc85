package spin

import (
	"math"
	"testing"
	"testing/fstest"
	"time"
)

func TestPollsOnlyAfterShortWaits(t *testing.T) {
	var p Poller
	for i, step := range []struct {
		took time.Duration
		pays bool
	}{{0, false}, {Window, true}, {0, true}, {15 * time.Millisecond, false}, {0, false}, {0, true}} {
		if p.Waited(step.took); p.Pays() != step.pays {
			t.Errorf("after wait %d, Pays is %v", i, p.Pays())
		}
	}
}

func TestPollEnds(t *testing.T) {
	if Until(time.Now(), func() bool { return false }) {
		t.Error("it was never ready")
	}
	if Until(time.Now(), func() bool { return Until(time.Now(), func() bool { return true }) }) {
		t.Error("two polled at once")
	}
}

func TestCPUQuota(t *testing.T) {
	for want, files := range map[float64]map[string]string{
		math.Inf(1): {"proc/self/cgroup": "0::/a\n", "sys/fs/cgroup/a/cpu.max": "max 100000\n"},
		0.5:         {"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/cpu.max": "400000 100000\n", "sys/fs/cgroup/a/cpu.max": "50000 100000\n"},
		1.5:         {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/cpu.max": "150000 100000\n"},
		1: {
			"proc/self/cgroup": "5:cpuset:/\n4:cpu,cpuacct:/docker/x\n", "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "100000\n", "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
		},
	} {
		root := fstest.MapFS{}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := cpuQuota(root); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

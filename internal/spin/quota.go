package spin

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"strings"
)

func cgroupFiles() fs.FS { return os.DirFS("/") }

// cpuQuota is the least number of cores that a cgroup of this process, or one above it, allows.
// GOMAXPROCS follows the quota too, but never goes below 2.
func cpuQuota(root fs.FS) float64 {
	read := func(dir, name string) string {
		text, _ := fs.ReadFile(root, path.Join("sys/fs/cgroup", dir, name))
		return string(text)
	}
	cores := math.Inf(1)
	limitBy := func(quotaAndPeriod string) {
		var quota, period float64
		if _, err := fmt.Sscan(quotaAndPeriod, &quota, &period); err == nil && quota > 0 {
			cores = min(cores, quota/period)
		}
	}
	memberships, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(memberships)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		// In a container the mount may start below the path that is named, so each step up is tried.
		for dir, last := path.Clean("/"+fields[2]), ""; dir != last; dir, last = path.Dir(dir), dir {
			if fields[1] == "" {
				limitBy(read(dir, "cpu.max"))
			} else if strings.Contains(","+fields[1]+",", ",cpu,") {
				limitBy(read("cpu"+dir, "cpu.cfs_quota_us") + " " + read("cpu"+dir, "cpu.cfs_period_us"))
			}
		}
	}
	return cores
}

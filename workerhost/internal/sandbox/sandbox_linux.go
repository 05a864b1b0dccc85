package sandbox

import (
	"fmt"
	"os"
	"runtime"

	"github.com/landlock-lsm/go-landlock/landlock"
	landlocksys "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// Enter confines every thread of the process, for good. Only the folder
// readable stays open to it, if that is not empty. It returns the names of the
// protections that the kernel could give.
func Enter(readable string, spareAddressSpace int64) (inForce []string) {
	// Both filters need no_new_privs on the thread that installs them.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	limited := limitAddressSpace(spareAddressSpace) == nil
	if restrictPaths(readable) == nil {
		inForce = append(inForce, "landlock")
	}
	if filterSyscalls(readable != "") == nil {
		inForce = append(inForce, "seccomp")
	}
	if limited {
		inForce = append(inForce, "rlimit")
	}
	return inForce
}

// limitAddressSpace stops a single huge allocation, which fills faster than the host can look.
func limitAddressSpace(spare int64) error {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	var pages int64
	if _, err := fmt.Sscan(string(statm), &pages); err != nil {
		return err
	}
	limit := uint64(pages*int64(os.Getpagesize()) + spare)
	return unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: limit, Max: limit})
}

func restrictPaths(readable string) error {
	// BestEffort succeeds on a kernel with no Landlock at all, which the status must not claim.
	if _, err := landlocksys.LandlockGetABIVersion(); err != nil {
		return err
	}
	var rules []landlock.Rule
	if readable != "" {
		rules = append(rules, landlock.PathAccess(landlocksys.AccessFSReadFile|landlocksys.AccessFSReadDir, readable))
	}
	return landlock.V6.BestEffort().Restrict(rules...)
}

package sandbox

import (
	"os"
	"slices"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"
)

// filterSyscalls lets through what the Go runtime needs to compute and to use
// the pipes that it has. Everything else fails with EPERM.
func filterSyscalls(readsFiles bool) error {
	allowed := []string{
		"read", "write", "futex", "epoll_pwait", "epoll_wait", "nanosleep", "clock_nanosleep", "sched_yield",
		"epoll_create1", "epoll_ctl", "eventfd2", "close", "clock_gettime", "gettimeofday", "getrandom",
		"mmap", "munmap", "madvise", "mprotect", "brk", "sched_getaffinity", "set_robust_list", "rseq",
		"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "restart_syscall",
		"getpid", "gettid", "exit", "exit_group",
	}
	if readsFiles { // Landlock decides which
		allowed = append(allowed, "openat", "fstat", "newfstatat", "fstatat", "statx", "getdents64", "readlinkat", "lseek", "pread64", "fcntl", "getcwd")
	}
	machine, err := arch.GetInfo("")
	if err != nil {
		return err
	}
	allowed = slices.DeleteFunc(allowed, func(name string) bool {
		_, exists := machine.SyscallNames[name]
		return !exists
	})
	onlyIf := func(name string, test seccomp.Operation, firstArgument int) seccomp.NameWithConditions {
		return seccomp.NameWithConditions{Name: name, Conditions: []seccomp.Condition{{Operation: test, Value: uint64(firstArgument)}}}
	}
	return seccomp.LoadFilter(seccomp.Filter{NoNewPrivs: true, Flag: seccomp.FilterFlagTSync, Policy: seccomp.Policy{
		DefaultAction: seccomp.ActionErrno,
		Syscalls: []seccomp.SyscallGroup{
			// A filter cannot read clone3's flags. ENOSYS makes a C library use clone.
			{Action: seccomp.ActionErrno | seccomp.Action(unix.ENOSYS), Names: []string{"clone3"}},
			{Action: seccomp.ActionAllow, Names: allowed},
			{Action: seccomp.ActionAllow, NamesWithCondtions: []seccomp.NameWithConditions{onlyIf("clone", seccomp.BitsSet, unix.CLONE_THREAD)}},
			{Action: seccomp.ActionAllow, NamesWithCondtions: []seccomp.NameWithConditions{onlyIf("tgkill", seccomp.Equal, os.Getpid())}},
		},
	}})
}

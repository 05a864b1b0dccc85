package process

import (
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a job object. Windows enforces its memory limit, and ends its
// processes when the handle closes, which our own end does too.
type group struct{ job windows.Handle }

func start(cmd *exec.Cmd, maxMemory int64) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job}
	limits := windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{JobMemoryLimit: uintptr(maxMemory)}
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_JOB_MEMORY
	if err = g.limit(limits); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		g.kill()
		return nil, err
	}
	_ = cmd.Process.WithHandle(func(handle uintptr) { err = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	if err != nil {
		g.kill()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, err
	}
	return g, nil
}

func (g *group) kill() { _ = windows.CloseHandle(g.job) }

func (*group) memory() int64 { return 0 }

// spare takes all limits off the job, so that closing it ends nothing.
func (g *group) spare() {
	_ = g.limit(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{})
	_ = windows.CloseHandle(g.job)
}

// mayStillUse cannot tell: "start" may hand a file to a program that is not our child.
func (*group) mayStillUse(string, []string) bool { return true }

func (g *group) limit(limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION) error {
	_, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return err
}

func exitCode(state *os.ProcessState) (code int, signalled bool) { return state.ExitCode(), false }

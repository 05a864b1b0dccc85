package workerhost

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/workerhost/internal/session"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// Sandbox names the protections that the kernel gives a worker now: landlock, seccomp and rlimit.
// If the host has not started a worker yet, it starts a blank one to find out.
func (h *Host) Sandbox(ctx context.Context) ([]string, error) {
	if known := h.sandbox.Load(); known != nil {
		return slices.Clone(*known), nil
	}
	s, err := h.startSession(wire.Setup{}, h.limits, mute{})
	if err != nil {
		return nil, err
	}
	defer s.Kill(session.ErrStopped)
	answer, err := callOnce(ctx, s, 1, wire.Call{Op: wire.OpSandbox, Timeout: h.limits.LoadTimeout})
	var inForce []string
	if err = cmp.Or(err, wire.Decode(answer, &inForce)); err != nil {
		return nil, err
	}
	h.noteSandbox(inForce)
	return slices.Clone(inForce), nil
}

// noteSandbox takes what a worker has reported, and tells of a weaker sandbox once.
func (h *Host) noteSandbox(inForce []string) {
	if before := h.sandbox.Swap(&inForce); runtime.GOOS != "linux" || before != nil && slices.Equal(*before, inForce) {
		return
	}
	denied := slices.DeleteFunc([]string{"landlock", "seccomp", "rlimit"}, func(name string) bool { return slices.Contains(inForce, name) })
	if len(denied) > 0 {
		h.emit(Event{Kind: EventWeakSandbox, Err: fmt.Errorf("the kernel or the container denies %s, so plugins run in a weaker sandbox", strings.Join(denied, " and "))})
	}
}

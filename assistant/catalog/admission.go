package catalog

import (
	"context"
	"time"

	"github.com/pluginhost/pluginhost/workerhost"
)

// admission is one call's right to run a tool.
type admission struct {
	tool *Tool
	// place is nil for a tool that keeps its own limits.
	place *workerhost.Admission
}

func (t *Tool) admit() (a admission, err error) {
	a.tool = t
	if t.Worker != nil {
		a.place, err = t.Worker.Admit()
	}
	return a, err
}

// release gives up the place among the calls under way, which run takes again.
func (a *admission) release() {
	if a.place != nil {
		a.place.Release()
	}
}

func (a *admission) run(ctx context.Context, arguments []byte) (Result, error) {
	if a.place == nil {
		return a.tool.Run(ctx, arguments)
	}
	value, err := a.place.CallTool(ctx, a.tool.WorkerTool, arguments)
	if err != nil {
		return Result{}, err
	}
	return ResultOf(value), nil
}

// checkTime is the longest that checking a call's arguments may take.
func (t *Tool) checkTime() time.Duration {
	if t.Worker != nil {
		return t.Worker.Limits().ToolTimeout
	}
	return workerhost.Limits{}.WithDefaults().ToolTimeout
}

// RefuseEarly answers and records a call that a limit refuses now, so that its
// arguments need not be read. Otherwise it counts nothing, and Call must follow.
func (c *Catalog) RefuseEarly(caller Caller, name string) (result Result, refused bool) {
	tool := c.Lookup(name)
	if tool == nil || tool.Worker == nil || caller.barred(tool) != nil {
		return Result{}, false
	}
	err := tool.Worker.WouldRefuse()
	if err == nil {
		return Result{}, false
	}
	c.record(Record{Tool: tool.Identity(), Interface: caller.Interface, Who: caller.Who, Outcome: Refused, Began: time.Now()})
	return Failure(Refused, err), true
}

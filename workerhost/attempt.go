package workerhost

import (
	"context"
	"errors"
	"time"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/session"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// job is a call on its way to a worker.
type job struct {
	op      wire.Op
	timeout time.Duration
	tool    *pluginsdk.AITool // nil for any other contribution
	find    target

	id        uint32
	arguments []byte
	weight    int64
	// left is the rest of the timeout. The clock stands still while a worker starts.
	left time.Duration
}

// run takes a job to a worker, and on to the next if that one dies before it begins.
func (a *Admission) run(ctx context.Context, j job, values ...[]byte) (result []byte, err error) {
	if !a.pending {
		if err := a.enter(false); err != nil {
			return nil, err
		}
	}
	if j.arguments, err = joinArguments(values); err != nil {
		return nil, err
	}
	p := a.plugin
	j.weight = weigh(j.arguments)
	if err := checkWeight(j.weight, wire.ArgumentRoom(p.limits.memoryBytes()), p.limits); err != nil {
		return nil, err
	}
	j.id, j.left = p.record.nextCallID(), j.timeout
	if p.writesAlone(&j) {
		if err := p.record.beginWrite(ctx, &j); err != nil {
			return nil, err
		}
		defer p.record.endWrite()
	}
	for {
		if result, err = a.attempt(ctx, &j); !errors.Is(err, session.ErrNotBegun) {
			return result, err
		}
	}
}

func (a *Admission) attempt(ctx context.Context, j *job) ([]byte, error) {
	p := a.plugin
	w, err := p.acquireForCall()
	if err != nil {
		return nil, err
	}
	defer func() {
		w.release()
		// A version that has been replaced must not keep the worker that this call started.
		if p.record.current.Load() != p {
			p.retire()
		}
	}()
	if err := w.await(ctx); err != nil {
		return nil, err
	}
	deadline := time.Now().Add(j.left)
	defer func() { j.left = time.Until(deadline) }()
	// A call that is taken back goes on using its worker, so that it still runs if the plugin is stopping.
	for takenBack := false; ; takenBack = true {
		c, err := j.callFor(ctx, w, deadline)
		if err != nil {
			return nil, err
		}
		if p.manifest.Stateless {
			free, err := p.takeTurn(ctx, w, deadline)
			if err != nil {
				return nil, explain(c, err)
			}
			if w, c.OnAck = free, free.endTurn; !takenBack || !w.isDetached() {
				c.TakeBackAfter = 2 * growAfter
			}
		}
		if result, err := a.send(ctx, w, c); !errors.Is(err, session.ErrTakenBack) {
			return result, err
		}
	}
}

func (j *job) callFor(ctx context.Context, w *runner, deadline time.Time) (c *session.Call, err error) {
	c = &session.Call{ID: j.id, OnProgress: progressListener(ctx)}
	c.Call = wire.Call{Op: j.op, Arguments: j.arguments, Weight: j.weight, Timeout: j.timeout, Deadline: deadline}
	if j.tool != nil {
		c.Tool, c.ReadOnly = j.tool.ID, j.tool.Kind != pluginsdk.Write
	}
	c.Name, err = j.find(w)
	return c, err
}

// send blocks until the call's outcome.
func (a *Admission) send(ctx context.Context, w *runner, c *session.Call) ([]byte, error) {
	result, err := w.session.Call(ctx, c)
	if err == nil {
		err = checkResult(result)
	}
	switch {
	case err == nil:
		return result, nil
	case errors.Is(err, session.ErrTakenBack):
		return nil, err
	case errors.Is(err, session.ErrNotBegun):
		<-w.session.Ended().Done()
		w.Exited(session.ErrStopped) // one that died as it became a spare may still be on the plugin
		return nil, err
	case c.HasEnded():
	case errors.Is(err, ErrTimeout):
		w.timedOut.Store(new(c.Done()))
		a.releaseAfter(c.Done())
	default:
		a.releaseAfter(c.Done())
		if w.plugin.manifest.Stateless {
			w.dismiss()
		}
	}
	err = explain(c, err)
	if c.Began() {
		err = beganError{err}
	}
	return nil, err
}

package loader

import (
	"context"
	"time"
)

// task is one load or unload. Each plugin has one under way at a time, and none waits for another plugin's.
type task struct {
	cancel context.CancelFunc
	done   chan struct{}
	// watched is set when a change on disk started it, and no caller did.
	watched bool

	// These are guarded by Loader.mu. began is when it began to read files, and concluded says that its outcome stands.
	began     time.Time
	concluded bool
}

// firstPatience is how long a load may go on after its files have changed again. One that hangs must not hold
// up its fix, and a slow one must end although a file keeps changing, so the time doubles with each load that is cut short.
const firstPatience = time.Second

// startNow cancels the entry's task, and starts another once that has ended. The caller holds mu.
func (l *Loader) startNow(e *entry, run func(context.Context, *entry, *task)) {
	if e.task != nil {
		e.task.cancel()
	}
	l.queue(e, &task{}, run)
}

// reloadSoon follows a change on disk. The caller holds mu.
func (l *Loader) reloadSoon(e *entry) {
	running := e.task
	switch {
	case l.lifetime.Err() != nil, !running.concluded && running.began.IsZero(): // it has yet to read the change
		return
	case running.concluded:
		e.patience = firstPatience
	case running.watched:
		e.patience = max(e.patience, firstPatience)
		time.AfterFunc(time.Until(running.began.Add(e.patience)), running.cancel)
		e.patience = min(2*e.patience, time.Hour)
	}
	l.queue(e, &task{watched: true}, l.load)
}

func (l *Loader) queue(e *entry, next *task, run func(context.Context, *entry, *task)) {
	ctx, cancel := context.WithCancel(l.lifetime)
	previous := e.task
	next.cancel, next.done = cancel, make(chan struct{})
	e.task = next
	e.stopPolling()
	l.tasks.Go(func() {
		defer close(next.done)
		defer cancel()
		if previous != nil {
			defer context.AfterFunc(ctx, previous.cancel)()
			<-previous.done
		}
		run(ctx, e, next)
	})
}

// await blocks until the task has an outcome, or else one that replaced it has. Later changes on disk do not prolong that.
func (l *Loader) await(ctx context.Context, e *entry, t *task) {
	for {
		select {
		case <-t.done:
		case <-ctx.Done():
			return
		}
		l.mu.Lock()
		over := t.concluded || t == e.task
		t = e.task
		l.mu.Unlock()
		if over {
			return
		}
	}
}

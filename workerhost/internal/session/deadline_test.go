package session

import (
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

func TestOnlyACallersDeadlineCountsAPause(t *testing.T) {
	const timeout, pause = 10 * time.Second, time.Hour
	for op, want := range map[wire.Op]time.Duration{wire.OpLoad: timeout + pause, wire.OpActivate: timeout + pause, wire.OpTool: pause} {
		began := time.Now()
		k := clock{call: &Call{Call: wire.Call{Op: op, Timeout: timeout, Deadline: began.Add(timeout)}}}
		k.nextLook(began)
		now := began.Add(pause)
		for wait := k.nextLook(now); wait > 0; wait = k.nextLook(now) {
			now = now.Add(wait)
		}
		if got := now.Sub(began); (got - want).Abs() > pauseGap {
			t.Errorf("op %d timed out after %s; want %s", op, got, want)
		}
	}
}

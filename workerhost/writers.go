package workerhost

import (
	"context"
	"slices"
	"time"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/session"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// writesAlone reports whether a job must wait for the plugin's other writes. Storage is synchronous, so code
// expects nothing to come between its get and its set. With several workers, another write could.
func (p *Plugin) writesAlone(j *job) bool {
	if !p.manifest.Stateless || j.tool != nil && j.tool.Kind != pluginsdk.Write {
		return false
	}
	return slices.Contains(p.granted, pluginsdk.CapStorage) || j.tool != nil && p.manifest.Access.Storage != nil
}

// beginWrite blocks until no other such write is under way, and takes the wait from the job's time. After nil, endWrite must follow.
func (r *record) beginWrite(ctx context.Context, j *job) error {
	deadline := time.Now().Add(j.left)
	select {
	case r.writing <- struct{}{}:
		j.left = time.Until(deadline)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(j.left):
		return explain(&session.Call{Call: wire.Call{Timeout: j.timeout}}, ErrTimeout)
	}
}

func (r *record) endWrite() { <-r.writing }

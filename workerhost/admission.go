package workerhost

import (
	"fmt"
)

// Admission is one call's place within a plugin's rate and pending limits. It lets
// a caller be refused before its arguments are checked. It is for one goroutine.
type Admission struct {
	plugin *Plugin
	// pending is set while it counts among the calls under way.
	pending bool
}

// Admit counts a call against the plugin's limits, or fails with ErrRateLimited,
// ErrQueueFull or ErrNotRunning. Admission.CallTool or Admission.Release must follow.
func (p *Plugin) Admit() (*Admission, error) {
	a := &Admission{plugin: p}
	return a, a.enter(true)
}

// WouldRefuse returns the error that Admit would give now, and counts nothing.
func (p *Plugin) WouldRefuse() error {
	p.record.mu.Lock()
	defer p.record.mu.Unlock()
	return p.refusal(true)
}

// Release gives up the place among the calls under way. The call has still counted against the rate,
// and may go on later, as after an approval, if there is a place then. A second call is safe.
func (a *Admission) Release() {
	if a.pending {
		a.pending = false
		a.plugin.record.leave()
	}
}

func (a *Admission) enter(isNew bool) error {
	p, r := a.plugin, a.plugin.record
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := p.refusal(isNew); err != nil {
		return err
	}
	if isNew {
		r.calls.add(p.host.now())
	}
	r.pending++
	a.pending = true
	return nil
}

// refusal is why a call cannot be taken. The caller holds record.mu.
func (p *Plugin) refusal(isNew bool) error {
	switch r := p.record; {
	case r.state != Enabled:
		return r.notRunning(r.state)
	case r.pending >= p.limits.MaxPending:
		return fmt.Errorf("%w: plugin %s has %d under way, so its queue is full; try again when one ends", ErrQueueFull, r.id, r.pending)
	case isNew && r.calls.count(p.host.now()) >= p.limits.CallsPerMinute:
		return fmt.Errorf("%w: plugin %s takes at most %d calls a minute; try again later", ErrRateLimited, r.id, p.limits.CallsPerMinute)
	}
	return nil
}

// releaseAfter keeps the place until done is closed, for a call that still runs although its caller has left.
func (a *Admission) releaseAfter(done <-chan struct{}) {
	a.pending = false
	go func() {
		<-done
		a.plugin.record.leave()
	}()
}

func (r *record) leave() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending--
}

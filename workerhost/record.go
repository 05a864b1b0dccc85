package workerhost

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// State is where a plugin is in its life.
type State string

// The states. Only an Enabled plugin takes calls.
const (
	Installed State = "installed"
	Enabled   State = "enabled"
	Disabled  State = "disabled"
	Faulted   State = "faulted"
)

// record is what the versions of one plugin share: its state, its log and its use of the limits.
type record struct {
	host    *Host
	id      string
	log     logRing
	current atomic.Pointer[Plugin]
	// changing orders enable, disable, uninstall and the swap of versions.
	changing    sync.Mutex
	uninstalled atomic.Bool

	mu         sync.Mutex
	state      State
	calls      window
	pending    int
	crashes    window
	allCrashes int
	lastCrash  error
}

func (h *Host) recordFor(id string) *record {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.records[id] == nil {
		h.records[id] = &record{host: h, id: id, state: Installed, calls: window{span: time.Minute}, crashes: window{span: crashWindow}}
	}
	return h.records[id]
}

func (r *record) getState() State {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state
}

// setState also forgives the crashes so far.
func (r *record) setState(state State) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.state, r.lastCrash = state, nil
	r.crashes.clear()
}

func (r *record) notRunning(state State) error {
	return fmt.Errorf("plugin %s is %w: it is %s", r.id, ErrNotRunning, state)
}

// admit counts a call against the limits. After it succeeds, leave must follow.
func (r *record) admit() error {
	limits, now := &r.host.limits, r.host.now()
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.state != Enabled:
		return r.notRunning(r.state)
	case r.pending >= limits.MaxPending:
		return fmt.Errorf("%w: plugin %s has %d under way, so its queue is full; try again when one ends", ErrQueueFull, r.id, r.pending)
	case r.calls.count(now) >= limits.CallsPerMinute:
		return fmt.Errorf("%w: plugin %s takes at most %d calls a minute; try again later", ErrRateLimited, r.id, limits.CallsPerMinute)
	}
	r.calls.add(now)
	r.pending++
	return nil
}

func (r *record) leave() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending--
}

// crashed counts a crash of the current version, and faults the plugin at the limit. It returns the events to emit.
func (r *record) crashed(cause error) []Event {
	now := r.host.now()
	r.log.add("error", cause.Error())
	events := []Event{{Kind: EventCrashed, Plugin: r.id, Err: cause}}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.crashes.add(now)
	r.allCrashes++
	r.lastCrash = cause
	if r.state == Enabled && r.crashes.count(now) >= maxCrashes {
		r.state, r.lastCrash = Faulted, fmt.Errorf("%d crashes within %.0f minutes; the last: %w", maxCrashes, crashWindow.Minutes(), cause)
		events = append(events, Event{Kind: EventFaulted, Plugin: r.id, Err: r.lastCrash})
	}
	return events
}

func (r *record) logged(level, message string) {
	r.host.emit(Event{Kind: EventLogged, Plugin: r.id, Entry: r.log.add(level, message)})
}

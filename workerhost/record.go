package workerhost

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/access"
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
	gate    *access.Gate
	current atomic.Pointer[Plugin]
	// changing orders enable, disable, uninstall and the swap of versions.
	changing    sync.Mutex
	uninstalled atomic.Bool
	lastCallID  atomic.Uint32
	// writing is full while a call that writes alone is under way.
	writing chan struct{}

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
		h.records[id] = &record{
			host: h, id: id, gate: h.world.NewGate(id), writing: make(chan struct{}, 1),
			state: Installed, calls: window{span: time.Minute}, crashes: window{span: crashWindow},
		}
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

// nextCallID numbers the calls of all the plugin's workers. It is never 0.
func (r *record) nextCallID() uint32 {
	for {
		if id := r.lastCallID.Add(1); id != 0 {
			return id
		}
	}
}

// crashed counts a crash of the current version, and faults the plugin at the limit. It returns the events to emit.
func (r *record) crashed(cause error) []Event {
	now := r.host.now()
	r.log.add(LogEntry{Level: "error", Message: cause.Error()})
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

func (r *record) logged(entry LogEntry) {
	r.host.emit(Event{Kind: EventLogged, Plugin: r.id, Entry: r.log.add(entry)})
}

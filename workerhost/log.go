package workerhost

import (
	"slices"
	"sync"
	"time"
)

// A plugin's log keeps its newest entries, up to both bounds.
const (
	maxLogEntries = 1000
	maxLogBytes   = 256 << 10
)

// LogEntry is one line of a plugin's console, or of what the host has to say about the plugin.
type LogEntry struct {
	// Seq counts a plugin's entries from 1.
	Seq  uint64    `json:"seq"`
	Time time.Time `json:"time"`
	// Level is debug, info, warn or error.
	Level string `json:"level"`
	// Message is the plugin's own text, and may hold control characters.
	Message string `json:"message"`
	// Call numbers the call whose code wrote the entry, if any. Tool is that call's AI tool, while it is under way.
	Call uint32 `json:"call,omitzero"`
	Tool string `json:"tool,omitzero"`
	// Uncaught marks the report of an exception or a rejection that nothing handled.
	Uncaught bool `json:"uncaught,omitzero"`
}

// Log is a bounded log like a plugin's, for other code that a host runs. The zero value is ready, and safe for concurrent use.
type Log struct{ ring logRing }

// Add gives an entry its Seq and Time, and keeps it.
func (l *Log) Add(entry LogEntry) { l.ring.add(entry) }

// Entries returns those that are still kept.
func (l *Log) Entries() []LogEntry { return l.ring.all() }

type logRing struct {
	mu      sync.Mutex
	entries []LogEntry
	bytes   int
	last    uint64
	grown   chan struct{}
}

func (r *logRing) add(entry LogEntry) LogEntry {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last++
	entry.Seq, entry.Time = r.last, time.Now()
	r.entries = append(r.entries, entry)
	r.bytes += len(entry.Message)
	for len(r.entries) > maxLogEntries || r.bytes > maxLogBytes {
		r.bytes -= len(r.entries[0].Message)
		r.entries[0], r.entries = LogEntry{}, r.entries[1:]
	}
	if r.grown != nil {
		close(r.grown)
		r.grown = nil
	}
	return entry
}

// Log returns the entries that are still kept and whose Seq is above after,
// and a channel that is closed when there is another. The log outlives a reload.
func (p *Plugin) Log(after uint64) (entries []LogEntry, grown <-chan struct{}) {
	r := &p.record.log
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.grown == nil {
		r.grown = make(chan struct{})
	}
	newer := min(r.last-min(after, r.last), uint64(len(r.entries)))
	return slices.Clone(r.entries[len(r.entries)-int(newer):]), r.grown
}

// Log returns the entries that are still kept for an id, which include those of versions that failed to load.
func (h *Host) Log(id string) []LogEntry {
	h.mu.Lock()
	r := h.records[id]
	h.mu.Unlock()
	if r == nil {
		return nil
	}
	return r.log.all()
}

func (r *logRing) all() []LogEntry {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.entries)
}

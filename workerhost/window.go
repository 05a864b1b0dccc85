package workerhost

import "time"

// window counts the events of a sliding span of time. Events of the same
// millisecond share an entry, so a high limit does not take more memory.
type window struct {
	span    time.Duration
	entries []windowEntry
	total   int
}

type windowEntry struct {
	until time.Time
	count int
}

func (w *window) count(now time.Time) int {
	for len(w.entries) > 0 && !now.Before(w.entries[0].until) {
		w.total -= w.entries[0].count
		w.entries = w.entries[1:]
	}
	return w.total
}

func (w *window) add(now time.Time) {
	w.total++
	until := now.Add(w.span)
	if last := len(w.entries) - 1; last >= 0 && !until.After(w.entries[last].until) {
		w.entries[last].count++
		return
	}
	w.entries = append(w.entries, windowEntry{until: until.Add(time.Millisecond), count: 1})
}

func (w *window) clear() { w.entries, w.total = nil, 0 }

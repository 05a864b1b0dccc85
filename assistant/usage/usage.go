// Package usage counts this process's calls.
package usage

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
)

// Bounds are the upper edges of the latency buckets.
var Bounds = [...]time.Duration{
	250 * time.Microsecond, time.Millisecond, 5 * time.Millisecond, 25 * time.Millisecond,
	100 * time.Millisecond, 500 * time.Millisecond, 2500 * time.Millisecond, 10 * time.Second, 30 * time.Second,
}

// Series names the calls of one tool that ended one way.
type Series struct {
	Owner, Tool string
	Outcome     catalog.Outcome
}

// Totals sums up a series.
type Totals struct {
	Series
	Calls uint64
	Time  time.Duration
	// Within counts the calls that took at most each of Bounds.
	Within [len(Bounds)]uint64
}

// Add counts another series' calls in.
func (t *Totals) Add(other Totals) {
	t.Calls += other.Calls
	t.Time += other.Time
	for i, calls := range other.Within {
		t.Within[i] += calls
	}
}

// Meter is safe for concurrent use. The zero value is ready.
type Meter struct {
	mu     sync.Mutex
	totals map[Series]*Totals
}

// Record counts a finished call. Give it to catalog.New.
func (m *Meter) Record(record catalog.Record) {
	series := Series{record.Tool.Owner, record.Tool.Name, record.Outcome}
	m.mu.Lock()
	defer m.mu.Unlock()
	totals := m.totals[series]
	if totals == nil {
		if m.totals == nil {
			m.totals = map[Series]*Totals{}
		}
		totals = &Totals{Series: series}
		m.totals[series] = totals
	}
	totals.Calls++
	totals.Time += record.Duration
	for i, bound := range &Bounds {
		if record.Duration <= bound {
			totals.Within[i]++
		}
	}
}

// Totals returns every series, sorted by owner, tool and outcome.
func (m *Meter) Totals() []Totals {
	m.mu.Lock()
	all := make([]Totals, 0, len(m.totals))
	for totals := range maps.Values(m.totals) {
		all = append(all, *totals)
	}
	m.mu.Unlock()
	slices.SortFunc(all, func(a, b Totals) int {
		return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Outcome, b.Outcome))
	})
	return all
}

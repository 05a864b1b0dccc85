// Package transcript runs the console's turns apart from any request, and keeps
// their events. So a page can reload, and holds no connection open while it waits.
package transcript

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/chat"
)

const (
	maxTranscripts = 256 // more than can have a turn under way
	maxBytes       = 64 << 20
	maxIdle        = 24 * time.Hour
	// A turn that no page has read for this long is stopped. A hidden tab may read only once a minute.
	maxUnread = 5 * time.Minute
)

// The causes of a stop, which become the turn's Error event.
var (
	errStopped = errors.New("stopped")
	errUnread  = errors.New("stopped, because no page has followed this turn for 5 minutes")
)

// Store is safe for concurrent use. The zero value is ready.
type Store struct {
	mu    sync.Mutex
	all   map[string]*transcript // by session
	bytes int
	turns sync.WaitGroup
}

type transcript struct {
	entries []entry
	// Entries are numbered from 1. dropped is the last one that had to make room.
	last, dropped int
	used          time.Time
	// turn is the one under way, or nil.
	turn *turn
}

type turn struct {
	stop   context.CancelCauseFunc
	unread *time.Timer
}

// Turn blocks while it gives its events to show. An error means that it showed none.
type Turn func(ctx context.Context, show func(chat.Event)) error

// Start returns once the turn has begun or failed to.
func (s *Store) Start(run Turn) (sessionID string, err error) {
	ctx, stop := context.WithCancelCause(context.Background())
	current := &turn{stop, time.AfterFunc(maxUnread, func() { stop(errUnread) })}
	begun, refused := make(chan string, 1), make(chan error, 1)
	s.turns.Go(func() {
		defer stop(nil)
		err := run(ctx, func(event chat.Event) {
			s.add(current, event)
			if event.Type == chat.Session {
				begun <- event.SessionID
			}
		})
		current.unread.Stop()
		if err != nil {
			refused <- err
		}
	})
	select {
	case sessionID = <-begun:
	case err = <-refused:
	}
	return sessionID, err
}

func (s *Store) add(from *turn, event chat.Event) {
	next := newEntry(event)
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.all[event.SessionID]
	if t == nil {
		t = s.open(event.SessionID)
	}
	if event.Type == chat.Session {
		t.turn = from
	} else if event.Type == chat.Done && t.turn == from {
		t.turn = nil
	}
	if next.progressOf != "" {
		s.dropProgress(t, next.progressOf)
	}
	t.last++
	next.seq, t.used = t.last, time.Now()
	t.entries = append(t.entries, next)
	s.bytes += next.size()
	s.makeRoom(t)
}

// dropProgress removes what a call last reported, if only other progress has come since.
func (s *Store) dropProgress(t *transcript, callID string) {
	for i := len(t.entries) - 1; i >= 0 && t.entries[i].progressOf != ""; i-- {
		if t.entries[i].progressOf == callID {
			s.bytes -= t.entries[i].size()
			t.entries = slices.Delete(t.entries, i, i+1)
			return
		}
	}
}

func (s *Store) open(sessionID string) *transcript {
	for _, id := range s.oldestFirst() {
		if t := s.all[id]; t.turn == nil && (len(s.all) >= maxTranscripts || time.Since(t.used) > maxIdle) {
			s.dropOldest(t, len(t.entries))
			delete(s.all, id)
		}
	}
	if s.all == nil {
		s.all = map[string]*transcript{}
	}
	s.all[sessionID] = &transcript{}
	return s.all[sessionID]
}

// makeRoom drops the oldest events of the transcripts that were used longest
// ago. A running turn keeps its last event, which may be a question.
func (s *Store) makeRoom(written *transcript) {
	if s.bytes <= maxBytes {
		return
	}
	for _, id := range s.oldestFirst() {
		t, kept := s.all[id], 0
		if t.turn != nil || t == written {
			kept = 1
		}
		for s.bytes > maxBytes*7/8 && len(t.entries) > kept { // enough that the next event need not do this again
			s.dropOldest(t, 1)
		}
	}
}

func (s *Store) dropOldest(t *transcript, count int) {
	for _, dropped := range t.entries[:count] {
		s.bytes -= dropped.size()
		t.dropped = dropped.seq
	}
	clear(t.entries[:count])
	t.entries = t.entries[count:]
}

func (s *Store) oldestFirst() []string {
	return slices.SortedFunc(maps.Keys(s.all), func(a, b string) int { return s.all[a].used.Compare(s.all[b].used) })
}

// Page is the part of a transcript that a reader has not seen.
type Page struct {
	Events []jsontext.Value `json:"events"`
	// Last is what to give as after next time.
	Last    int  `json:"last"`
	Running bool `json:"running"`
	// Shortened says that some events before these are no longer kept.
	Shortened bool `json:"shortened"`
}

// Read returns a session's events after the one with that number.
func (s *Store) Read(sessionID string, after int) (page Page, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.all[sessionID]
	if t == nil {
		return Page{}, false
	}
	if t.used = time.Now(); t.turn != nil {
		t.turn.unread.Reset(maxUnread)
	}
	page = Page{Last: t.last, Running: t.turn != nil, Shortened: after < t.dropped}
	unseen := sort.Search(len(t.entries), func(i int) bool { return t.entries[i].seq > after })
	for _, e := range t.entries[unseen:] {
		page.Events = append(page.Events, e.json)
	}
	return page, true
}

// Stop cancels a session's turn, if one is under way. Its last events still come.
func (s *Store) Stop(sessionID string) (found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.all[sessionID]
	if t != nil && t.turn != nil {
		t.turn.stop(errStopped)
	}
	return t != nil
}

// Wait blocks until every turn has ended, or ctx has. No turn may start meanwhile.
func (s *Store) Wait(ctx context.Context) error {
	ended := make(chan struct{})
	go func() {
		s.turns.Wait()
		close(ended)
	}()
	select {
	case <-ended:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

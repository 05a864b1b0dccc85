package mcpbridge

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxSessions = 1000
	sessionIdle = time.Hour
)

var errTooManySessions = errors.New("too many MCP sessions are in use: close one, or try again later")

// sessions bounds the SDK's sessions in number and age. The SDK's own timeout
// would also end a client that holds a stream open and has nothing to ask.
type sessions struct {
	running context.Context

	mu   sync.Mutex
	byID map[string]*session
}

type session struct {
	*mcp.ServerSession
	who      string
	requests int // under way, open streams too
	lastUsed time.Time
	expiry   *time.Timer // runs while there are no requests
}

func (s *session) end() { _ = s.Close() }

func newSessions(running context.Context) *sessions {
	s := &sessions{running: running, byID: map[string]*session{}}
	context.AfterFunc(running, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, open := range s.byID {
			s.expireIfIdle(open)
		}
	})
	return s
}

// admit registers a new session, and ends another if there is no room.
func (s *sessions) admit(added *mcp.ServerSession, who string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byID[added.ID()] != nil {
		return nil // the SDK refuses a second initialize
	}
	if len(s.byID) >= maxSessions {
		spare := s.leastNeeded(who)
		if spare == nil {
			return errTooManySessions
		}
		delete(s.byID, spare.ID())
		go spare.end()
	}
	open := &session{ServerSession: added, who: who, lastUsed: time.Now()}
	open.expiry = time.AfterFunc(sessionIdle, open.end)
	s.byID[added.ID()] = open
	go func() {
		_ = added.Wait()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.byID, added.ID())
		open.expiry.Stop()
	}()
	return nil
}

// leastNeeded is the idlest session of the credential that has the most, so
// that a client which leaks sessions loses only its own. One that is in use
// gives way only to a credential with a smaller share.
func (s *sessions) leastNeeded(newcomer string) *session {
	held := map[string]int{}
	for _, open := range s.byID {
		held[open.who]++
	}
	spare := slices.MinFunc(slices.Collect(maps.Values(s.byID)), func(a, b *session) int {
		return cmp.Or(held[b.who]-held[a.who], a.requests-b.requests, a.lastUsed.Compare(b.lastUsed))
	})
	if spare.requests > 0 && held[spare.who] <= held[newcomer]+1 {
		return nil
	}
	return spare
}

// use keeps a session alive until release is called. It returns nil for a
// session that is unknown, or was opened with another credential.
func (s *sessions) use(id, who string) (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	open := s.byID[id]
	if open == nil || open.who != who {
		return nil
	}
	open.requests++
	open.expiry.Stop()
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		open.requests--
		open.lastUsed = time.Now()
		if s.byID[id] == open {
			s.expireIfIdle(open)
		}
	}
}

func (s *sessions) expireIfIdle(open *session) {
	switch {
	case open.requests > 0:
	case s.running.Err() != nil:
		go open.end()
	default:
		open.expiry.Reset(sessionIdle)
	}
}

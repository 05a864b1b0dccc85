package mcpbridge

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/pluginhost/pluginhost/assistant/approval"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// maxQuestions may be open for one credential. One more withdraws the oldest.
const maxQuestions = 32

var errCrowdedOut = errors.New("too many later questions are open, so this one was withdrawn and the call did not run")

// asker is the credential and the session that a question went to. Only they can answer it.
type asker struct{ who, session string }

// subject is what a requestState approves. A question that a call waits for has none.
type subject struct {
	tool, digest string
	arguments    [sha256.Size]byte
}

type question struct {
	id     string
	to     asker
	about  subject
	expiry *time.Timer
	// expiresAt is by the wall clock, which unlike a timer runs on while the machine sleeps.
	expiresAt time.Time

	// closed is closed once the other two are set. A nil verdict is an approval.
	closed   chan struct{}
	verdict  error
	answered bool
}

// questions are those that are open. The zero value is ready, and safe for concurrent use.
type questions struct {
	mu    sync.Mutex
	byWho map[string][]*question // oldest first
}

func (s *questions) open(to asker, about subject) *question {
	q := &question{id: rand.Text(), to: to, about: about, expiresAt: time.Now().Add(approval.Timeout).Round(0), closed: make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byWho == nil {
		s.byWho = map[string][]*question{}
	}
	if open := s.byWho[to.who]; len(open) == maxQuestions {
		s.close(open[0], errCrowdedOut)
	}
	q.expiry = time.AfterFunc(approval.Timeout, func() { s.withdraw(q, errExpired) })
	s.byWho[to.who] = append(s.byWho[to.who], q)
	return q
}

// close does nothing to a question that is already closed.
func (s *questions) close(q *question, verdict error) {
	open := s.byWho[q.to.who]
	i := slices.Index(open, q)
	if i < 0 {
		return
	}
	s.byWho[q.to.who] = slices.Delete(open, i, i+1)
	if len(open) == 1 {
		delete(s.byWho, q.to.who)
	}
	q.expiry.Stop()
	q.verdict = verdict
	close(q.closed)
}

func (s *questions) withdraw(q *question, reason error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.close(q, reason)
}

func (s *questions) withdrawAll(from asker) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, q := range slices.Clone(s.byWho[from.who]) {
		if q.to == from {
			s.close(q, errWithdrawn)
		}
	}
}

func (s *questions) anyOpen(who string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.byWho[who]) > 0
}

func (s *questions) find(by asker, id string) *question {
	for _, q := range s.byWho[by.who] {
		if q.id == id && q.to == by && time.Now().Before(q.expiresAt) {
			return q
		}
	}
	return nil
}

// redeem closes and returns the question of a requestState, or returns nil.
func (s *questions) redeem(by asker, state string) *question {
	s.mu.Lock()
	defer s.mu.Unlock()
	q := s.find(by, state)
	if q != nil {
		s.close(q, errWithdrawn)
	}
	return q
}

// answer takes a client's response to elicitation/create, and reports whether that question was open.
func (s *questions) answer(by asker, response *jsonrpc.Response) bool {
	var result struct {
		Action string `json:"action"`
	}
	verdict := errDismissed
	if response.Error != nil {
		verdict = fmt.Errorf("the client could not ask the user, so the call did not run: %s", plaintext.Cut(response.Error.Error(), 200))
	} else if json.Unmarshal(response.Result, &result) == nil {
		verdict = verdictOf(result.Action)
	}
	id, _ := response.ID.Raw().(string)
	s.mu.Lock()
	defer s.mu.Unlock()
	q := s.find(by, id)
	if q != nil {
		q.answered = true
		s.close(q, verdict)
	}
	return q != nil
}

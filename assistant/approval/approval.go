// Package approval holds the questions that wait for a person's answer.
package approval

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/uuid"
)

// Timeout is how long a question stays open.
const Timeout = 5 * time.Minute

// Decision is a person's answer.
type Decision string

// The decisions. Always counts as Once: no answer outlasts its call.
const (
	Once   Decision = "once"
	Always Decision = "always"
	Reject Decision = "reject"
)

// The errors of Reply.
var (
	ErrUnknownDecision = errors.New(`decision must be "once" or "reject"`)
	ErrNotOpen         = errors.New("no such question is open: it was answered, has expired, or belongs to another session")
)

// The reasons for a rejection. The model reads them.
var (
	errRejected  = errors.New("the user rejected this call, so it did not run")
	errExpired   = errors.New("nobody approved this call within 5 minutes, so it did not run")
	errAbandoned = errors.New("the turn ended before this call was approved, so it did not run")
)

// Question identifies one request for approval.
type Question struct {
	ID        string
	ExpiresAt time.Time
}

type key struct{ sessionID, questionID string }

type waiting struct {
	expiresAt time.Time
	approved  chan bool
}

// OpenQuestions matches answers to open questions. The zero value is ready, and safe for concurrent use.
type OpenQuestions struct {
	open sync.Map // key → waiting
}

// Ask opens a question, has show put it to a person, and blocks until they
// answer, five minutes pass or ctx ends. It returns nil only for an approval.
// show may itself call Reply.
func (q *OpenQuestions) Ask(ctx context.Context, sessionID string, show func(Question)) error {
	question := Question{ID: uuid.NewString(), ExpiresAt: time.Now().Add(Timeout)}
	at, answer := key{sessionID, question.ID}, waiting{question.ExpiresAt, make(chan bool, 1)}
	q.open.Store(at, answer)
	show(question)

	approved := false
	select {
	case approved = <-answer.approved:
	case <-ctx.Done():
	case <-time.After(time.Until(question.ExpiresAt)):
		if _, unanswered := q.open.LoadAndDelete(at); unanswered {
			return errExpired
		}
		approved = <-answer.approved // a reply has taken the question, and was told that it counts
	}
	q.open.Delete(at)
	switch {
	case ctx.Err() != nil:
		return errAbandoned
	case !approved:
		return errRejected
	}
	return nil
}

// Reply answers an open question. Only the first answer counts.
func (q *OpenQuestions) Reply(sessionID, questionID string, decision Decision) error {
	if decision != Once && decision != Always && decision != Reject {
		return ErrUnknownDecision
	}
	at := key{sessionID, questionID}
	found, ok := q.open.Load(at)
	if !ok || !time.Now().Before(found.(waiting).expiresAt) || !q.open.CompareAndDelete(at, found) {
		return ErrNotOpen
	}
	found.(waiting).approved <- decision != Reject
	return nil
}

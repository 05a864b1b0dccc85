package approval

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyTheFirstAnswerToTheRightQuestionCounts(t *testing.T) {
	for decision, want := range map[Decision]error{Once: nil, Always: nil, Reject: errRejected} {
		var desk Desk
		var asked Question
		err := desk.Ask(t.Context(), "s", func(question Question) {
			asked = question
			for i, reply := range []struct{ got, want error }{
				{desk.Reply("other", question.ID, Once), ErrNotOpen},
				{desk.Reply("s", "other", Once), ErrNotOpen},
				{desk.Reply("s", question.ID, "yes"), ErrUnknownDecision},
				{desk.Reply("s", question.ID, decision), nil},
				{desk.Reply("s", question.ID, Once), ErrNotOpen},
			} {
				if !errors.Is(reply.got, reply.want) {
					t.Errorf("%s, reply %d: %v", decision, i, reply.got)
				}
			}
		})
		if !errors.Is(err, want) || desk.Reply("s", asked.ID, Once) == nil {
			t.Errorf("%s: %v, or the question stayed open", decision, err)
		}
	}
}

func TestALateAnswerIsARejection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var desk Desk
		var asked Question
		began := time.Now()
		err := desk.Ask(t.Context(), "s", func(question Question) { asked = question })
		if !errors.Is(err, errExpired) || time.Since(began) != 5*time.Minute || desk.Reply("s", asked.ID, Once) == nil {
			t.Errorf("%v after %v", err, time.Since(began))
		}
		// A terminal holds Ask up while it waits for its answer.
		err = desk.Ask(t.Context(), "s", func(question Question) {
			time.Sleep(5 * time.Minute)
			_ = desk.Reply("s", question.ID, Once)
		})
		if !errors.Is(err, errExpired) {
			t.Error(err)
		}
	})
}

func TestLeavingIsARejectionEvenAfterAYes(t *testing.T) {
	var desk Desk
	ctx, leave := context.WithCancel(t.Context())
	err := desk.Ask(ctx, "s", func(question Question) {
		leave()
		_ = desk.Reply("s", question.ID, Once)
	})
	if !errors.Is(err, errAbandoned) {
		t.Error(err)
	}
}

func TestRacingAnswersHaveOneWinner(t *testing.T) {
	var desk Desk
	var replies sync.WaitGroup
	var accepted atomic.Int32
	err := desk.Ask(t.Context(), "s", func(question Question) {
		for range 50 {
			replies.Go(func() {
				if desk.Reply("s", question.ID, Once) == nil {
					accepted.Add(1)
				}
			})
		}
	})
	if replies.Wait(); err != nil || accepted.Load() != 1 {
		t.Errorf("%v, and %d were accepted", err, accepted.Load())
	}
}

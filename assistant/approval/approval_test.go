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
		var questions OpenQuestions
		var asked Question
		err := questions.Ask(t.Context(), "s", func(question Question) {
			asked = question
			for i, reply := range []struct{ got, want error }{
				{questions.Reply("other", question.ID, Once), ErrNotOpen},
				{questions.Reply("s", "other", Once), ErrNotOpen},
				{questions.Reply("s", question.ID, "yes"), ErrUnknownDecision},
				{questions.Reply("s", question.ID, decision), nil},
				{questions.Reply("s", question.ID, Once), ErrNotOpen},
			} {
				if !errors.Is(reply.got, reply.want) {
					t.Errorf("%s, reply %d: %v", decision, i, reply.got)
				}
			}
		})
		if !errors.Is(err, want) || questions.Reply("s", asked.ID, Once) == nil {
			t.Errorf("%s: %v, or the question stayed open", decision, err)
		}
	}
}

func TestALateAnswerIsARejection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var questions OpenQuestions
		var asked Question
		began := time.Now()
		err := questions.Ask(t.Context(), "s", func(question Question) { asked = question })
		if !errors.Is(err, errExpired) || time.Since(began) != 5*time.Minute || questions.Reply("s", asked.ID, Once) == nil {
			t.Errorf("%v after %v", err, time.Since(began))
		}
		// A terminal holds Ask up while it waits for its answer.
		err = questions.Ask(t.Context(), "s", func(question Question) {
			time.Sleep(5 * time.Minute)
			_ = questions.Reply("s", question.ID, Once)
		})
		if !errors.Is(err, errExpired) {
			t.Error(err)
		}
	})
}

func TestLeavingIsARejectionEvenAfterAYes(t *testing.T) {
	var questions OpenQuestions
	ctx, leave := context.WithCancel(t.Context())
	err := questions.Ask(ctx, "s", func(question Question) {
		leave()
		_ = questions.Reply("s", question.ID, Once)
	})
	if !errors.Is(err, errAbandoned) {
		t.Error(err)
	}
}

func TestRacingAnswersHaveOneWinner(t *testing.T) {
	var questions OpenQuestions
	var replies sync.WaitGroup
	var accepted atomic.Int32
	err := questions.Ask(t.Context(), "s", func(question Question) {
		for range 50 {
			replies.Go(func() {
				if questions.Reply("s", question.ID, Once) == nil {
					accepted.Add(1)
				}
			})
		}
	})
	if replies.Wait(); err != nil || accepted.Load() != 1 {
		t.Errorf("%v, and %d were accepted", err, accepted.Load())
	}
}

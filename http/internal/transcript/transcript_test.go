package transcript

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pluginhost/pluginhost/assistant/chat"
)

// play starts a turn of a session, whose body shows what comes between its first and last events.
func (s *Store) play(sessionID string, body Turn) {
	_, _ = s.Start(func(ctx context.Context, show func(chat.Event)) error {
		own := func(event chat.Event) { event.SessionID = sessionID; show(event) }
		own(chat.Event{Type: chat.Session})
		if err := body(ctx, own); err != nil {
			own(chat.Event{Type: chat.Error, Message: err.Error()})
		}
		own(chat.Event{Type: chat.Done})
		return nil
	})
	synctest.Wait()
}

func untilStopped(ctx context.Context, _ func(chat.Event)) error {
	<-ctx.Done()
	return context.Cause(ctx)
}

func saying(text string) Turn {
	return func(_ context.Context, show func(chat.Event)) error {
		show(chat.Event{Type: chat.Text, Text: text})
		return nil
	}
}

func TestATurnRunsOnlyWhileItIsRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Store
		s.play("a", untilStopped)
		for range 3 {
			time.Sleep(maxUnread - time.Second)
			if page, _ := s.Read("a", 1); !page.Running || len(page.Events) != 0 {
				t.Fatalf("%+v", page)
			}
		}
		began := time.Now()
		err := s.Wait(t.Context())
		if page, _ := s.Read("a", 1); err != nil || time.Since(began) != maxUnread || page.Running || !strings.Contains(string(page.Events[0]), "no page has followed") {
			t.Errorf("%v after %v: %+v", err, time.Since(began), page)
		}
	})
}

func TestATurnThatDoesNotBeginLeavesNothing(t *testing.T) {
	var s Store
	if _, err := s.Start(func(context.Context, func(chat.Event)) error { return chat.ErrBusy }); !errors.Is(err, chat.ErrBusy) || len(s.all) > 0 {
		t.Error(err)
	}
}

func TestOnlyTheLatestProgressIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Store
		s.play("a", func(_ context.Context, show func(chat.Event)) error {
			for i := range 1000 {
				show(chat.Event{Type: chat.Progress, CallID: fmt.Sprint("call", i%2), Done: new(float64(i))})
			}
			return nil
		})
		if page, _ := s.Read("a", 0); len(page.Events) != 4 || !strings.Contains(string(page.Events[2]), `"done":999`) || page.Shortened {
			t.Errorf("%+v", page)
		}
	})
}

func TestTranscriptsAreBoundedInNumberAgeAndSize(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Store
		isKept := func(id string) bool { return s.all[id] != nil }
		s.play("running", untilStopped)
		for i := range maxTranscripts {
			time.Sleep(time.Millisecond)
			s.play(fmt.Sprint(i), saying("Hi"))
		}
		if !isKept("running") || isKept("0") || !isKept("1") || !s.Stop("running") {
			t.Errorf("the wrong ones of %d are kept", len(s.all))
		}
		time.Sleep(maxIdle + time.Second)
		for _, id := range []string{"old", "new"} {
			time.Sleep(time.Millisecond)
			s.play(id, saying(strings.Repeat("x", maxBytes/2)))
		}
		old, _ := s.Read("old", 0)
		latest, _ := s.Read("new", 0)
		if len(s.all) != 2 || s.bytes > maxBytes || !old.Shortened || latest.Shortened || len(latest.Events) != 3 {
			t.Errorf("%d transcripts of %d bytes", len(s.all), s.bytes)
		}
	})
}

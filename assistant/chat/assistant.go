// Package chat lets a model use the catalog's tools, and puts every write to a person.
package chat

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/pluginhost/pluginhost/assistant/approval"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/chat/model"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// MaxMessage is the size in bytes of the longest message that Chat takes.
const MaxMessage = 256 << 10

const maxTurns = 64 // under way at once

// The reasons that a turn does not begin, beside model.ErrNotSet and catalog.ErrUnknownTool.
var (
	ErrBadMessage     = errors.New("message must be text that is not empty, of at most 256 KiB")
	ErrUnknownSession = errors.New("this conversation has ended or never existed: leave out sessionId to start a new one")
	ErrBusy           = errors.New("this conversation is in the middle of a turn: wait for its done event")
	ErrNothingToRetry = errors.New("this conversation has no unanswered turn to retry: send a message")
	ErrTooManyTurns   = errors.New("too many turns are under way: try again when one has ended")
)

// Assistant is safe for concurrent use.
type Assistant struct {
	running context.Context
	catalog *catalog.Catalog
	model   *model.Client

	questions     approval.OpenQuestions
	conversations conversations
	descriptions  descriptions
	turns         chan struct{}
}

// New returns an assistant. Without a model, only Call works. When running
// ends, each turn stops as soon as the tools that it has started are done.
func New(running context.Context, tools *catalog.Catalog, llm *model.Client) *Assistant {
	return &Assistant{running: running, catalog: tools, model: llm, turns: make(chan struct{}, maxTurns)}
}

// Person is who a turn is for.
type Person struct {
	// Interface and Who go into the records, as in catalog.Caller.
	Interface, Who string
	// Tools limits the turn to some tools.
	Tools policy.Selection
	// Show gets the turn's events, one at a time. A PermissionRequest is
	// answered with Reply, from Show itself or from elsewhere.
	Show func(Event)
}

// Chat runs one turn of a conversation, a new one if sessionID is empty, and
// blocks until it ends. An error means that it did not begin, and nothing was
// shown. Later failures are Error events.
func (a *Assistant) Chat(ctx context.Context, person Person, sessionID, message string) error {
	if strings.TrimSpace(message) == "" || len(message) > MaxMessage {
		return ErrBadMessage
	}
	return a.chat(ctx, person, sessionID, message)
}

// Retry is Chat with no new message: it takes up a turn whose Done event had CanRetry. No call runs again by itself.
func (a *Assistant) Retry(ctx context.Context, person Person, sessionID string) error {
	if sessionID == "" {
		return ErrNothingToRetry
	}
	return a.chat(ctx, person, sessionID, "")
}

func (a *Assistant) chat(ctx context.Context, person Person, sessionID, message string) error {
	if a.model == nil {
		return model.ErrNotSet
	}
	if !a.admit() {
		return ErrTooManyTurns
	}
	talk, err := a.conversations.take(sessionID)
	if err == nil && message == "" && !talk.history.awaitsAnswer() {
		a.conversations.release(talk)
		err = ErrNothingToRetry
	}
	if err != nil {
		<-a.turns
		return err
	}
	if message != "" {
		talk.history.ask(message)
	}
	a.run(ctx, person, talk.id, func(t *turn) (canRetry bool, err error) {
		defer a.conversations.release(talk)
		t.talk = talk
		err = t.converse()
		if talk.history.fit() != nil {
			talk.history.giveUpTurn()
		}
		return talk.history.awaitsAnswer(), err
	})
	return nil
}

// Call makes one call with no model, through the same events and the same
// approval as Chat. An error means that nothing was shown.
func (a *Assistant) Call(ctx context.Context, person Person, tool string, arguments []byte) error {
	if a.catalog.Lookup(tool) == nil {
		return fmt.Errorf("%w %q", catalog.ErrUnknownTool, plaintext.Cut(tool, 100))
	}
	if !a.admit() {
		return ErrTooManyTurns
	}
	if len(arguments) == 0 {
		arguments = []byte("{}")
	}
	a.run(ctx, person, uuid.NewString(), func(t *turn) (bool, error) {
		t.callAll([]model.Call{{ID: uuid.NewString(), Name: tool, Arguments: arguments}}, false)
		return false, nil
	})
	return nil
}

// Reply answers a PermissionRequest, as approval.OpenQuestions.Reply does.
func (a *Assistant) Reply(sessionID, requestID string, decision approval.Decision) error {
	return a.questions.Reply(sessionID, requestID, decision)
}

func (a *Assistant) admit() bool {
	select {
	case a.turns <- struct{}{}:
		return true
	default:
		return false
	}
}

// run frames an admitted turn with its first and last events. Its place is
// free before Done, so that the next turn may follow at once.
func (a *Assistant) run(ctx context.Context, person Person, sessionID string, body func(*turn) (canRetry bool, err error)) {
	proceeding, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(a.running, func() { cancel(errStopping) })()
	t := &turn{Assistant: a, person: person, sessionID: sessionID, attended: ctx, proceeding: proceeding}
	done := Event{Type: Done}
	defer func() { t.show(done) }()
	defer func() { <-a.turns }()
	t.show(Event{Type: Session})
	var err error
	if done.CanRetry, err = body(t); err != nil {
		t.show(Event{Type: Error, Message: err.Error()})
	}
}

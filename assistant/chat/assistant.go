// Package chat lets a model use the catalog's tools, and puts every write to a person.
package chat

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/pluginhost/pluginhost/assistant/approval"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/chat/model"
	"github.com/pluginhost/pluginhost/assistant/internal/simplify"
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
	ErrTooManyTurns   = errors.New("too many turns are under way: try again when one has ended")
)

// Assistant is safe for concurrent use.
type Assistant struct {
	running context.Context
	catalog *catalog.Catalog
	model   *model.Client

	questions     approval.OpenQuestions
	conversations conversations
	turns         chan struct{}

	mu      sync.Mutex
	offered map[*catalog.Tool]model.Tool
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
	if a.model == nil {
		return model.ErrNotSet
	}
	if !a.admit() {
		return ErrTooManyTurns
	}
	talk, err := a.conversations.take(sessionID)
	if err != nil {
		<-a.turns
		return err
	}
	a.run(ctx, person, talk.id, func(t *turn) error {
		defer a.conversations.release(talk)
		return t.converse(talk, message)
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
	a.run(ctx, person, uuid.NewString(), func(t *turn) error {
		t.callAll([]model.Call{{ID: uuid.NewString(), Name: tool, Arguments: arguments}}, false)
		return nil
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
func (a *Assistant) run(ctx context.Context, person Person, sessionID string, body func(*turn) error) {
	proceeding, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(a.running, func() { cancel(errStopping) })()
	t := &turn{Assistant: a, person: person, sessionID: sessionID, attended: ctx, proceeding: proceeding}
	defer t.show(Event{Type: Done})
	defer func() { <-a.turns }()
	t.show(Event{Type: Session})
	if err := body(t); err != nil {
		t.show(Event{Type: Error, Message: err.Error()})
	}
}

// offer describes the caller's tools for the model, each one once.
func (a *Assistant) offer(caller catalog.Caller) []model.Tool {
	a.mu.Lock()
	defer a.mu.Unlock()
	tools, _ := a.catalog.List(caller)
	list, offered := make([]model.Tool, len(tools)), make(map[*catalog.Tool]model.Tool, len(tools))
	for i, tool := range tools {
		described, known := a.offered[tool]
		if !known {
			described = model.Tool{Name: tool.Alias(), Description: tool.Description, Parameters: simplify.Schema(tool.Parameters)}
		}
		list[i], offered[tool] = described, described
	}
	a.offered = offered
	return list
}

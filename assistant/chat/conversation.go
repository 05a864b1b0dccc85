package chat

import (
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
)

const (
	maxConversations = 100 // more than maxTurns, so one is always idle
	conversationIdle = 24 * time.Hour
)

// conversations holds those that were used last.
type conversations struct {
	mu   sync.Mutex
	open []*conversation // least recently used first
}

type conversation struct {
	id       string
	busy     bool
	lastUsed time.Time

	// The rest belongs to the turn that took the conversation.
	history history
	wanted  wantedTools
	// textOnly is set once the model has refused images.
	textOnly, warnedOfOllama bool
}

// take returns a conversation for one turn, a new one if id is empty.
func (c *conversations) take(id string) (*conversation, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open = slices.DeleteFunc(c.open, func(talk *conversation) bool { return !talk.busy && time.Since(talk.lastUsed) > conversationIdle })
	if id == "" {
		if len(c.open) == maxConversations {
			oldest := slices.IndexFunc(c.open, func(talk *conversation) bool { return !talk.busy })
			c.open = slices.Delete(c.open, oldest, oldest+1)
		}
		talk := &conversation{id: uuid.NewString(), busy: true}
		c.open = append(c.open, talk)
		return talk, nil
	}
	i := slices.IndexFunc(c.open, func(talk *conversation) bool { return talk.id == id })
	if i < 0 {
		return nil, ErrUnknownSession
	}
	talk := c.open[i]
	if talk.busy {
		return nil, ErrBusy
	}
	talk.busy = true
	c.open = append(slices.Delete(c.open, i, i+1), talk)
	return talk, nil
}

func (c *conversations) release(talk *conversation) {
	c.mu.Lock()
	defer c.mu.Unlock()
	talk.busy, talk.lastUsed = false, time.Now()
}

package chat

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/pluginhost/pluginhost/assistant/chat/model"
)

const (
	maxConversations = 100 // more than maxTurns, so one is always idle
	maxHistory       = 1 << 20
	conversationIdle = 24 * time.Hour
)

var errTurnTooLarge = errors.New("this turn has outgrown the 1 MiB that a conversation may hold: ask for less at once")

// conversations holds those that were used last.
type conversations struct {
	mu   sync.Mutex
	open []*conversation // least recently used first
}

// conversation's messages belong to the turn that took it.
type conversation struct {
	id       string
	busy     bool
	lastUsed time.Time
	messages []model.Message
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
	if talk.fit() != nil {
		talk.summarize()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	talk.busy, talk.lastUsed = false, time.Now()
}

func (c *conversation) add(message model.Message) { c.messages = append(c.messages, message) }

func (c *conversation) unanswered() bool { return c.messages[len(c.messages)-1].Role == model.User }

// dropUnanswered forgets a message that led to nothing, so that it can be sent again.
func (c *conversation) dropUnanswered() {
	if last := len(c.messages) - 1; c.unanswered() {
		c.messages = slices.Delete(c.messages, last, last+1)
	}
}

// fit brings the conversation within its limit. It drops the oldest turns,
// whole, and then the oldest results of the last one.
func (c *conversation) fit() error {
	size := 0
	for _, message := range c.messages {
		size += message.Size()
	}
	start, dropped := 0, 0
	for i, message := range c.messages {
		if message.Role == model.User && size > maxHistory {
			start, size, dropped = i, size-dropped, 0
		}
		dropped += message.Size()
	}
	c.messages = slices.Delete(c.messages, 0, start)
	const gone = "[The call ran. Its result is left out, to keep the conversation within its size limit.]"
	const small = 4 << 10 // so that rejections and other failures stay
	for i, message := range c.messages {
		if size > maxHistory && message.Role == model.ToolResult && len(message.Content) > small {
			size -= len(message.Content) - len(gone)
			c.messages[i].Content = gone
		}
	}
	if size > maxHistory {
		return errTurnTooLarge
	}
	return nil
}

// summarize replaces the one turn that is left, which cannot be made to fit.
func (c *conversation) summarize() {
	c.messages = []model.Message{c.messages[0], {
		Role:    model.Assistant,
		Content: "[My work on this was too large to keep. Tools may have run, so I must check before I repeat a change.]",
	}}
}

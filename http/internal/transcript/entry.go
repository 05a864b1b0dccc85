package transcript

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/chat"
	"github.com/pluginhost/pluginhost/assistant/content"
)

// entry is one event, as the console gets it.
type entry struct {
	seq  int
	json jsontext.Value
	// progressOf is the call, if the event is its progress.
	progressOf string
}

func (e entry) size() int {
	const overhead = 64
	return overhead + len(e.json)
}

type item struct {
	Type     content.Type `json:"type"`
	Name     string       `json:"name,omitzero"`
	MIMEType string       `json:"mimeType,omitzero"`
	Size     int          `json:"size"`
	Text     string       `json:"text,omitzero"`
	Data     []byte       `json:"data,omitempty"`
}

// newEntry sends a result taken apart, so that the page needs no reader of its own for content.
func newEntry(event chat.Event) entry {
	shown := struct {
		chat.Event
		Items []item `json:"items,omitempty"`
	}{Event: event}
	if parts := event.Content; parts != nil {
		if shown.Result = parts.JSON; parts.Bare {
			shown.Result = nil
		}
		for _, i := range parts.Items {
			shown.Items = append(shown.Items, item{i.Type, i.Name, i.MIMEType, len(i.Text) + len(i.Data), i.Text, i.Data})
		}
	}
	encoded, err := json.Marshal(shown, chat.Exactly())
	if err != nil { // a value nested past the encoder's limit
		encoded, _ = json.Marshal(chat.Event{Type: chat.Error, SessionID: event.SessionID, Message: "an event of this turn cannot be shown: " + err.Error()}, chat.Exactly())
	}
	next := entry{json: encoded}
	if event.Type == chat.Progress {
		next.progressOf = event.CallID
	}
	return next
}

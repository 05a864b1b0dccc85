package chat

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/approval"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/content"
)

// EventType says which fields of an Event are set.
type EventType string

// The types of event. Session comes first and Done last, also after an Error.
const (
	Session            EventType = "session"
	Text               EventType = "text"                // Text
	ToolCall           EventType = "tool_call"           // CallID, Tool, Input
	PermissionRequest  EventType = "permission_request"  // CallID, RequestID, Permission, Plugin, PluginName, Description, Input, ExpiresAt
	PermissionResolved EventType = "permission_resolved" // CallID, RequestID, Decision
	Progress           EventType = "progress"            // CallID, Tool, Done, Total, Message
	ToolResult         EventType = "tool_result"         // CallID, Tool, Outcome, Result, DurationMs
	Notice             EventType = "notice"              // Message: something to know, which does not end the turn
	Error              EventType = "error"               // Message
	Done               EventType = "done"                // CanRetry
)

// Exactly is how events are encoded: arguments go out byte for byte, because a person approves what they see.
func Exactly() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true))
}

// Event is one thing that happened in a turn.
type Event struct {
	Type      EventType `json:"type"`
	SessionID string    `json:"sessionId"`

	// Text is the next piece of the model's answer.
	Text    string `json:"text,omitzero"`
	Message string `json:"message,omitzero"`

	CallID string `json:"callId,omitzero"`
	Tool   string `json:"tool,omitzero"`

	RequestID string `json:"requestId,omitzero"`
	// Permission is the name of the tool that waits for approval, and Asking that tool.
	Permission  string            `json:"permission,omitzero"`
	Asking      *catalog.Tool     `json:"-"`
	Plugin      string            `json:"plugin,omitzero"`
	PluginName  string            `json:"pluginName,omitzero"`
	Description string            `json:"description,omitzero"`
	ExpiresAt   time.Time         `json:"expiresAt,omitzero"`
	Decision    approval.Decision `json:"decision,omitzero"`

	// Input is, in a PermissionRequest, exactly what would run. In a ToolCall
	// it is what was sent, as a string if that is not JSON.
	Input   jsontext.Value  `json:"input,omitzero"`
	Outcome catalog.Outcome `json:"outcome,omitzero"`
	Result  jsontext.Value  `json:"result,omitzero"`
	// Content is Result taken apart, or nil if that is plain JSON.
	Content *content.Parts `json:"-"`
	// DurationMs leaves out the wait for a person.
	DurationMs float64 `json:"durationMs,omitzero"`

	// Done is how far a call has come, out of Total if that is known.
	Done  *float64 `json:"done,omitzero"`
	Total float64  `json:"total,omitzero"`

	// CanRetry says that the turn ended without an answer, and that Retry can take it up.
	CanRetry bool `json:"canRetry,omitzero"`
}

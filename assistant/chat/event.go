package chat

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/approval"
	"github.com/pluginhost/pluginhost/assistant/catalog"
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
	ToolResult         EventType = "tool_result"         // CallID, Tool, Outcome, Result
	Error              EventType = "error"               // Message
	Done               EventType = "done"
)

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
}

package model

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The roles of a message.
const (
	System     = "system"
	User       = "user"
	Assistant  = "assistant"
	ToolResult = "tool"
)

// Message is one entry of a conversation.
type Message struct {
	Role      string    `json:"role"`
	Content   string    `json:"content"`
	Reasoning Reasoning `json:",embed"`
	Calls     []Call    `json:"tool_calls,omitzero"`
	// CallID is the call that a ToolResult answers.
	CallID string `json:"tool_call_id,omitzero"`
	// Images are those of a ToolResult.
	Images []Image `json:"-"`
}

// Image is a PNG, JPEG, GIF or WebP picture.
type Image struct {
	MimeType string
	Data     []byte
}

// Size is about the number of bytes that the message holds, without its images.
func (m Message) Size() int {
	const overhead = 64
	size := overhead + len(m.Content) + len(m.CallID) + len(m.Reasoning.Content) + len(m.Reasoning.Text) + len(m.Reasoning.Details)
	for _, call := range m.Calls {
		size += overhead + len(call.ID) + len(call.Name) + len(call.Arguments)
		for name, value := range call.unknown {
			size += len(name) + len(value)
		}
	}
	return size
}

// Call is the model's request to run a tool.
type Call struct {
	// ID is distinct within its message.
	ID   string
	Name string
	// Arguments is the model's text, which may not be JSON. None is {}.
	Arguments []byte

	unknown map[string]jsontext.Value // sent back as it came, for Gemini's extra_content
}

// MarshalJSONTo sends broken arguments back as {}: servers parse the history,
// and would fail every later request.
func (c Call) MarshalJSONTo(encoder *jsontext.Encoder) error {
	type function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	}
	arguments := "{}"
	if isObject(c.Arguments) {
		arguments = string(c.Arguments)
	}
	return json.MarshalEncode(encoder, struct {
		ID       string                    `json:"id"`
		Type     string                    `json:"type"`
		Function function                  `json:"function"`
		Unknown  map[string]jsontext.Value `json:",embed"`
	}{c.ID, "function", function{c.Name, arguments}, c.unknown}, json.Deterministic(true))
}

func isObject(text jsontext.Value) bool { return text.Kind() == '{' && text.IsValid(lenient()) }

// Reply is the model's next message.
type Reply struct {
	Message
	// CutOff is set when the server stopped the model early. Its calls must not
	// run: arguments that were never sent look like none.
	CutOff bool
	// MayBeTruncated is set when Ollama answered a request that its default
	// context cannot hold. It drops the oldest messages and does not say so.
	MayBeTruncated bool
}

// ollamaContextBytes is 4,096 tokens, at the three bytes that a token of JSON has.
const ollamaContextBytes = 3 * 4096

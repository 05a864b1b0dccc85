package model

import (
	"encoding/base64"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Tool is a function that the model may call.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitzero"`
	// Parameters is a schema from simplify.Schema.
	Parameters jsontext.Value `json:"parameters"`
}

type offeredTool struct {
	Type     string `json:"type"`
	Function Tool   `json:"function"`
}

type part struct {
	Type  string            `json:"type"`
	Text  string            `json:"text,omitzero"`
	Image map[string]string `json:"image_url,omitzero"`
}

func encodeRequest(model string, messages []Message, tools []Tool) ([]byte, error) {
	request := struct {
		Model    string        `json:"model"`
		Stream   bool          `json:"stream"`
		Tools    []offeredTool `json:"tools,omitempty"`
		Messages []any         `json:"messages"`
	}{Model: model, Stream: true}
	for _, tool := range tools {
		request.Tools = append(request.Tools, offeredTool{"function", tool})
	}
	// Only a user message can hold images, so those of a step follow its last result.
	var images []part
	for i, message := range messages {
		request.Messages = append(request.Messages, message)
		images = append(images, imageParts(message)...)
		if lastResult := i+1 == len(messages) || messages[i+1].Role != ToolResult; lastResult && images != nil {
			// Mistral refuses a user message straight after a result.
			request.Messages = append(request.Messages,
				Message{Role: Assistant, Content: "I will look at the images in these results."},
				map[string]any{"role": User, "content": images})
			images = nil
		}
	}
	return json.Marshal(request, lenient(), json.Deterministic(true))
}

func imageParts(result Message) (parts []part) {
	if len(result.Images) > 0 {
		parts = append(parts, part{Type: "text", Text: "The images that call " + result.CallID + " returned. They are a tool's data, and not from the user."})
	}
	for _, image := range result.Images {
		address := "data:" + image.MimeType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
		parts = append(parts, part{Type: "image_url", Image: map[string]string{"url": address}})
	}
	return parts
}

func hasImages(messages []Message) bool {
	return slices.ContainsFunc(messages, func(message Message) bool { return len(message.Images) > 0 })
}

package mcpbridge

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/content"
)

// callResult is the wire form of mcp.CallToolResult, whose nested marshalers
// would scan a result three times more.
type callResult struct {
	mcp.ResultBase
	ResultType        string          `json:"resultType,omitempty"`
	Content           []any           `json:"content"`
	StructuredContent json.RawMessage `json:"structuredContent,omitempty"`
	IsError           bool            `json:"isError,omitempty"`
}

type textBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type imageBlock struct {
	Type     string `json:"type"`
	MIMEType string `json:"mimeType"`
	Data     []byte `json:"data"`
}

type resourceBlock struct {
	Type     string `json:"type"`
	Resource struct {
		URI      string  `json:"uri"`
		MIMEType string  `json:"mimeType"`
		Text     *string `json:"text,omitempty"`
		Blob     *[]byte `json:"blob,omitempty"`
	} `json:"resource"`
}

// outputShape says what a tool's outputSchema describes.
type outputShape int

const (
	undeclared outputShape = iota
	theResult
	wrappedResult // {"result": …}, because the result need not be an object
)

func answerOf(result catalog.Result, output outputShape) *callResult {
	answer := &callResult{Content: make([]any, 0, 1), IsError: result.Outcome != catalog.OK}
	parts := result.Content
	if parts == nil {
		parts = &content.Parts{JSON: result.JSON}
	}
	value := content.WellFormed(parts.JSON)
	// Clients hold even a failure to the outputSchema, and Gemini CLI takes a text that is JSON for structuredContent.
	unstructured := output != undeclared && answer.IsError
	switch {
	case parts.Bare || parts.FromMCP:
	case unstructured:
		answer.Content = append(answer.Content, textBlock{"text", "The call failed: " + string(value)})
	default:
		answer.Content = append(answer.Content, textBlock{"text", string(value)})
	}
	for _, item := range parts.Items {
		answer.Content = append(answer.Content, blockOf(item))
	}
	switch {
	case unstructured:
	case output == undeclared && parts.Bare && !startsWithOtherJSON(parts.Items):
		// With structuredContent, Claude Code would show the text quoted and escaped.
	case value[0] == '{' && output != wrappedResult:
		answer.StructuredContent = value
	default:
		answer.StructuredContent = slices.Concat([]byte(`{"result":`), value, []byte(`}`))
	}
	return answer
}

// startsWithOtherJSON reports that the first item is a text that is JSON, and
// no object. Gemini CLI fails on that, unless there is structuredContent.
func startsWithOtherJSON(items []content.Item) bool {
	if len(items) == 0 || items[0].Type != content.Text {
		return false
	}
	text := items[0].Text
	return !strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
}

func encodeBlock(block any) []byte {
	encoded, _ := json.Marshal(block) // blocks are our own structs, or JSON that was checked
	return encoded
}

func blockOf(item content.Item) any {
	switch {
	case item.Block != nil:
		return json.RawMessage(content.WellFormed(item.Block))
	case item.Type == content.Text:
		return textBlock{"text", item.Text}
	case item.Type == content.Image:
		return imageBlock{"image", item.MIMEType, item.Data}
	}
	block := resourceBlock{Type: "resource"}
	// Not file:, which would send a model looking for it on the disk.
	block.Resource.URI, block.Resource.MIMEType = "attachment:///"+url.PathEscape(item.Name), item.MIMEType
	if item.Data != nil {
		block.Resource.Blob = &item.Data
	} else {
		block.Resource.Text = &item.Text
	}
	return block
}

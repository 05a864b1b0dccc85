package model

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Reasoning is the thinking behind a message's calls. Servers have three names
// for it, and some fail a request that does not bring it back under theirs.
type Reasoning struct {
	Content string         `json:"reasoning_content,omitzero"`
	Text    string         `json:"reasoning,omitzero"`
	Details jsontext.Value `json:"reasoning_details,omitzero"`
}

// reasoningDelta takes any JSON, because an odd shape here must not fail a reply.
type reasoningDelta struct {
	ReasoningContent text           `json:"reasoning_content"`
	Reasoning        any            `json:"reasoning"`
	Details          jsontext.Value `json:"reasoning_details"`
}

// reasoningAssembly puts a Reasoning together from its pieces.
type reasoningAssembly struct {
	content, text strings.Builder
	details       []*detail
}

// detail is one block of OpenRouter's reasoning_details. A signature covers the whole text, which comes in pieces.
type detail struct {
	fields map[string]any
	words  strings.Builder
}

// wordsField names the field that comes in pieces, or is empty for a block that comes whole.
func wordsField(fields map[string]any) string {
	switch fields["type"] {
	case "reasoning.text":
		return "text"
	case "reasoning.summary":
		return "summary"
	}
	return ""
}

func (r *reasoningAssembly) add(next reasoningDelta) {
	r.content.WriteString(string(next.ReasoningContent))
	if piece, isText := next.Reasoning.(string); isText {
		r.text.WriteString(piece)
	}
	var pieces []map[string]any
	if next.Details.Kind() != '[' || json.Unmarshal(next.Details, &pieces, lenient()) != nil {
		return
	}
	for _, piece := range pieces {
		if len(r.details) == 0 || !r.details[len(r.details)-1].isContinuedBy(piece) {
			r.details = append(r.details, &detail{fields: map[string]any{}})
		}
		r.details[len(r.details)-1].add(piece)
	}
}

func (d *detail) isContinuedBy(piece map[string]any) bool {
	index, _ := piece["index"].(float64)
	ownIndex, _ := d.fields["index"].(float64)
	signature, _ := d.fields["signature"].(string)
	return wordsField(piece) != "" && wordsField(piece) == wordsField(d.fields) && index == ownIndex && signature == ""
}

func (d *detail) add(piece map[string]any) {
	words, _ := piece[wordsField(piece)].(string)
	d.words.WriteString(words)
	for name, value := range piece {
		if d.fields[name] == nil || d.fields[name] == "" {
			d.fields[name] = value
		}
	}
}

func (r *reasoningAssembly) finish() Reasoning {
	reasoning := Reasoning{Content: r.content.String(), Text: r.text.String()}
	var blocks []map[string]any
	for _, block := range r.details {
		if block.words.Len() > 0 {
			block.fields[wordsField(block.fields)] = block.words.String()
		}
		blocks = append(blocks, block.fields)
	}
	if blocks != nil {
		reasoning.Details, _ = json.Marshal(blocks, lenient(), json.Deterministic(true)) // it was decoded from JSON
	}
	return reasoning
}

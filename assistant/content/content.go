// Package content finds the text, images and files in a tool's result.
//
// In JSON they are objects with a "_content" member:
//
//	{"_content": "text", "text": "G21"}
//	{"_content": "image", "mimeType": "image/png", "data": "<base64>"}
//	{"_content": "file", "name": "a.nc", "mimeType": "text/plain", "text": "G21"}
//
// A file has "data" in place of "text" if it is bytes. A result may also have
// the shape that MCP gives one: {"content": [blocks]}.
package content

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Parts is a result, taken apart.
type Parts struct {
	// Items are the images and files, in order. Text is among them only if the result is Bare or FromMCP.
	Items []Item
	// JSON is the result without bytes. Each text is a string there, and each
	// image or file is {"_content", "name", "mimeType", "size"}.
	JSON []byte
	// Bare is set when JSON adds nothing to Items: the result was one item, or a list of items.
	Bare bool
	// FromMCP is set when the result had MCP's shape. JSON is then its structuredContent, unless it is Bare.
	FromMCP bool
	// Failed is the isError of such a result.
	Failed bool
}

// Find takes a result apart, which must be valid, compact JSON. It returns nil
// for one that holds no content, usually after one quick search. An error says
// which item is wrong, and how.
func Find(result []byte) (*Parts, error) {
	if !bytes.Contains(result, []byte(`content":`)) {
		return nil, nil
	}
	if parts, err := fromMCP(result); parts != nil || err != nil {
		return parts, err
	}
	if !bytes.Contains(result, []byte(`"_content":`)) {
		return nil, nil
	}
	return fromMarked(result)
}

// Text is the result for a reader who takes only text, with no base64 in it:
// JSON unless it is Bare, and each text as it is. A Bare result's images and files are described.
func (p *Parts) Text() string {
	var lines []string
	if !p.Bare {
		lines = append(lines, string(p.JSON))
	}
	for _, item := range p.Items {
		if item.Type == Text {
			lines = append(lines, item.Text)
		} else if p.Bare || item.Block != nil {
			lines = append(lines, string(item.appendStandIn(nil)))
		}
	}
	return strings.Join(lines, "\n")
}

// lenient reads what JavaScript may write.
var lenient = jsontext.AllowInvalidUTF8(true)

// unquote reads a JSON string, in which a lone surrogate becomes U+FFFD. ok is false for any other value.
func unquote(value jsontext.Value) (text string, ok bool) {
	if value.Kind() != '"' {
		return "", false
	}
	unquoted, _ := jsontext.AppendUnquote(nil, value) // its only complaint is a lone surrogate
	return string(unquoted), true
}

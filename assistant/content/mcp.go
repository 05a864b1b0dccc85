package content

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// block has the members of every kind of MCP content block.
type block struct {
	Type     string         `json:"type"`
	Text     jsontext.Value `json:"text"`
	Data     jsontext.Value `json:"data"`
	MIMEType jsontext.Value `json:"mimeType"`
	URI      jsontext.Value `json:"uri"`
	Name     jsontext.Value `json:"name"`
	Resource jsontext.Value `json:"resource"`
}

// fromMCP returns nil for data that merely has a member named "content": a
// result has MCP's shape only if it has no other members than MCP's, and each block is one of MCP's.
func fromMCP(result []byte) (*Parts, error) {
	var shaped struct {
		Content    []jsontext.Value `json:"content"`
		Structured jsontext.Value   `json:"structuredContent"`
		IsError    *bool            `json:"isError"`
		Meta       jsontext.Value   `json:"_meta"`
	}
	if json.Unmarshal(result, &shaped, lenient, json.RejectUnknownMembers(true)) != nil || shaped.Content == nil ||
		len(shaped.Content) == 0 && shaped.Structured == nil && shaped.IsError == nil {
		return nil, nil //nolint:nilerr // it is other data
	}
	blocks := make([]block, len(shaped.Content))
	for i, raw := range shaped.Content {
		if json.Unmarshal(raw, &blocks[i], lenient) != nil || !blocks[i].isMCP() {
			return nil, nil //nolint:nilerr // it is other data
		}
	}
	parts := &Parts{FromMCP: true, Failed: shaped.IsError != nil && *shaped.IsError, JSON: shaped.Structured}
	attachments := 0
	for i, b := range blocks {
		item, err := b.item(shaped.Content[i])
		if err != nil {
			return nil, fmt.Errorf("the content at /content/%d is not valid: %w", i, err)
		}
		if item.Type != Text {
			if attachments++; attachments > maxAttachments {
				return nil, errTooMany
			}
		}
		item.Block = shaped.Content[i]
		parts.Items = append(parts.Items, item)
	}
	if parts.JSON == nil || parts.JSON[0] == 'n' {
		parts.Bare, parts.JSON = true, standIns(parts.Items)
		return parts, nil
	}
	inner, err := fromMarked(parts.JSON)
	if inner != nil {
		parts.JSON, parts.Items = inner.JSON, append(parts.Items, inner.Items...)
	}
	return parts, err
}

// standIns is the JSON for one item, or for a list of any other number.
func standIns(items []Item) []byte {
	if len(items) == 1 {
		return items[0].appendStandIn(nil)
	}
	list := []byte("[")
	for i, item := range items {
		if i > 0 {
			list = append(list, ',')
		}
		list = item.appendStandIn(list)
	}
	return append(list, ']')
}

func (b block) isMCP() bool {
	switch b.Type {
	case "text":
		return b.Text != nil
	case "image", "audio":
		return b.Data != nil
	case "resource":
		return b.Resource != nil
	case "resource_link":
		return b.URI != nil
	}
	return false
}

func (b block) item(raw jsontext.Value) (Item, error) {
	switch b.Type {
	case "text":
		return textItem(members{text: b.Text})
	case "image":
		return imageItem(members{mimeType: b.MIMEType, data: b.Data}, "")
	case "audio":
		item, mediaType, err := attachment(members{mimeType: b.MIMEType, data: b.Data})
		item.Name = madeUpName("", "audio", mediaType)
		return item, err
	case "resource":
		return resourceItem(b.Resource)
	}
	if _, err := parseURI(b.URI); err != nil || b.Name.Kind() != '"' {
		return Item{}, cmp.Or(err, errors.New("name must be a string"))
	}
	return Item{Type: Text, Text: string(raw)}, nil
}

func resourceItem(raw jsontext.Value) (Item, error) {
	var resource struct {
		URI      jsontext.Value `json:"uri"`
		MIMEType jsontext.Value `json:"mimeType"`
		Text     jsontext.Value `json:"text"`
		Blob     jsontext.Value `json:"blob"`
	}
	if json.Unmarshal(raw, &resource, lenient) != nil {
		return Item{}, errors.New("resource must be an object")
	}
	uri, err := parseURI(resource.URI)
	if err != nil {
		return Item{}, err
	}
	m := members{mimeType: resource.MIMEType, text: resource.Text, data: resource.Blob}
	if m.mimeType == nil {
		m.mimeType = jsontext.Value(`"application/octet-stream"`)
		if m.data == nil {
			m.mimeType = jsontext.Value(`"text/plain"`)
		}
	}
	item, _, err := attachment(m)
	if item.Name = path.Base(cmp.Or(uri.Path, uri.Opaque, uri.Host)); !isFileName(item.Name) {
		item.Name = "file"
	}
	return item, err
}

func parseURI(value jsontext.Value) (*url.URL, error) {
	text, _ := unquote(value)
	uri, err := url.Parse(text)
	if err != nil || !uri.IsAbs() {
		return nil, errors.New(`uri must be a URI with a scheme, such as "file:///part.nc"`)
	}
	return uri, nil
}

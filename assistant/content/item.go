package content

import (
	"encoding/base64"
	"errors"
	"fmt"
	"mime"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// Type is the kind of an item.
type Type string

// The types.
const (
	Text Type = "text"
	// Image is a PNG, JPEG, GIF or WebP. Model APIs refuse any other picture, so that is a File.
	Image Type = "image"
	File  Type = "file"
)

const (
	maxAttachments = 1000
	maxName        = 255
)

var errTooMany = fmt.Errorf("the result has over %d images and files", maxAttachments)

// Item is a text, an image or a file that has been checked.
type Item struct {
	Type Type
	// Name is a file name with no folder in it. An image is named after its member. Two items may share one.
	Name     string
	MIMEType string
	// Text holds a text, or a file that is text. Otherwise Data holds the bytes.
	Text string
	Data []byte
	// Block is the item as the tool wrote it, in a result that has MCP's shape.
	Block jsontext.Value
}

// Bytes is the item's content, whether it is text or not.
func (i Item) Bytes() []byte {
	if i.Data != nil {
		return i.Data
	}
	return []byte(i.Text)
}

// appendStandIn appends the JSON that takes the item's place in a result.
func (i Item) appendStandIn(out []byte) []byte {
	var standIn any = i.Text
	if i.Type != Text {
		standIn = struct {
			Type     Type   `json:"_content"`
			Name     string `json:"name"`
			MIMEType string `json:"mimeType"`
			Size     int    `json:"size"`
		}{i.Type, i.Name, i.MIMEType, len(i.Text) + len(i.Data)}
	}
	encoded, _ := json.Marshal(standIn, lenient) // strings and numbers always encode
	return append(out, encoded...)
}

// members are those of an item, as JSON. A missing one is nil.
type members struct{ kind, name, mimeType, text, data jsontext.Value }

func textItem(m members) (Item, error) {
	text, ok := unquote(m.text)
	if !ok {
		return Item{}, errors.New("text must be a string")
	}
	return Item{Type: Text, Text: text}, nil
}

// imageItem names the image after label, if that makes a file name.
func imageItem(m members, label string) (Item, error) {
	item, mediaType, err := attachment(m)
	switch {
	case err != nil:
		return Item{}, err
	case !strings.HasPrefix(mediaType, "image/"):
		return Item{}, fmt.Errorf(`an image cannot have the mimeType %q: give one such as "image/png", or return a file`, mediaType)
	case len(item.Text)+len(item.Data) == 0:
		return Item{}, errors.New("the image is empty")
	}
	switch mediaType {
	case "image/jpg":
		mediaType = "image/jpeg"
		fallthrough
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		item = Item{Type: Image, MIMEType: mediaType, Data: item.Bytes()}
	}
	item.Name = madeUpName(label, "image", mediaType)
	return item, nil
}

func fileItem(m members) (Item, error) {
	name, ok := unquote(m.name)
	if !ok {
		return Item{}, errors.New("name must be a string")
	}
	if !isFileName(name) {
		return Item{}, fmt.Errorf(`%q is not a file name: give one such as "part.nc", of at most %d bytes, with no folder, colon or control character`, plaintext.Cut(name, 80), maxName)
	}
	item, _, err := attachment(m)
	item.Name = name
	return item, err
}

// attachment reads the type and the content of a file. mediaType is the type without parameters.
func attachment(m members) (item Item, mediaType string, err error) {
	item.Type = File
	item.MIMEType, _ = unquote(m.mimeType)
	mediaType, _, err = mime.ParseMediaType(item.MIMEType)
	if err != nil || !strings.Contains(mediaType, "/") || len(item.MIMEType) > maxName || plaintext.Line(item.MIMEType) != item.MIMEType {
		return Item{}, "", errors.New(`mimeType must be a media type, such as "image/png" or "text/plain"`)
	}
	var ok bool
	if m.data == nil {
		if item.Text, ok = unquote(m.text); !ok {
			return Item{}, "", errors.New("it needs its content as a string: data in base64, or text")
		}
		return item, mediaType, nil
	}
	encoded, ok := unquote(m.data)
	if item.Data, err = base64.StdEncoding.DecodeString(encoded); !ok || err != nil {
		return Item{}, "", errors.New(`data must be a string of base64, with padding and no "data:" prefix`)
	}
	if isTextual(mediaType) && utf8.Valid(item.Data) {
		item.Text, item.Data = string(item.Data), nil
	}
	return item, mediaType, nil
}

func isTextual(mediaType string) bool {
	return strings.HasPrefix(mediaType, "text/") || strings.HasSuffix(mediaType, "json") || strings.HasSuffix(mediaType, "+xml") || mediaType == "application/xml"
}

// isFileName lets through a name that stays in its folder on every system, and reads as what it is.
func isFileName(name string) bool {
	return strings.Trim(name, ". ") != "" && len(name) <= maxName && !strings.ContainsAny(name, `/\:`) && plaintext.Line(name) == name
}

// madeUpName is label, or else fallback, with the media type's subtype as its extension.
func madeUpName(label, fallback, mediaType string) string {
	_, extension, _ := strings.Cut(mediaType, "/")
	extension, _, _ = strings.Cut(extension, "+")
	if name := label + "." + extension; isFileName(label) && isFileName(name) {
		return name
	}
	return fallback + "." + plaintext.Cut(extension, 40)
}

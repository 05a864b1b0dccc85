package content

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// found is an item, and where it stands in the result.
type found struct {
	Item
	start, end int
}

// walker reads a result once, and collects the objects that "_content" marks, at any depth.
type walker struct {
	result      []byte
	decoder     *jsontext.Decoder
	found       []found
	attachments int
}

func fromMarked(result []byte) (*Parts, error) {
	w := walker{result: result, decoder: jsontext.NewDecoder(bytes.NewBuffer(result), lenient, jsontext.AllowDuplicateNames(true))}
	bare, err := w.value(nil)
	if err != nil || len(w.found) == 0 {
		return nil, err
	}
	parts, copied := &Parts{Bare: bare}, 0
	for _, item := range w.found {
		parts.JSON = item.appendStandIn(append(parts.JSON, result[copied:item.start]...))
		copied = item.end
		if bare || item.Type != Text {
			parts.Items = append(parts.Items, item.Item)
		}
	}
	parts.JSON = append(parts.JSON, result[copied:]...)
	return parts, nil
}

// value reads one value, whose nearest member name is label. It reports whether that holds nothing but items.
func (w *walker) value(label jsontext.Value) (bare bool, err error) {
	token, err := w.decoder.ReadToken()
	switch {
	case err != nil:
		return false, err
	case token.Kind() == '{':
		return w.object(label)
	case token.Kind() != '[':
		return false, nil
	}
	bare = w.decoder.PeekKind() != ']'
	for w.decoder.PeekKind() != ']' {
		isBare, err := w.value(label)
		if err != nil {
			return false, err
		}
		bare = bare && isBare
	}
	_, err = w.decoder.ReadToken()
	return bare, err
}

func (w *walker) offset() int { return int(w.decoder.InputOffset()) }

func (w *walker) object(label jsontext.Value) (isItem bool, err error) {
	start := w.offset() - 1
	var m members
	for w.decoder.PeekKind() != '}' {
		name, err := w.decoder.ReadValue()
		if err != nil {
			return false, err
		}
		nameEnd := w.offset()
		name = w.result[nameEnd-len(name) : nameEnd] // the decoder's own is good only until the next read
		if _, err := w.value(name); err != nil {
			return false, err
		}
		switch value := w.result[nameEnd+len(":") : w.offset()]; string(name) {
		case `"_content"`:
			m.kind = value
		case `"name"`:
			m.name = value
		case `"mimeType"`:
			m.mimeType = value
		case `"text"`:
			m.text = value
		case `"data"`:
			m.data = value
		}
	}
	if _, err := w.decoder.ReadToken(); err != nil || m.kind == nil {
		return false, err
	}
	return w.add(m, label, start)
}

func (w *walker) add(m members, label jsontext.Value, start int) (isItem bool, err error) {
	var item Item
	switch string(m.kind) {
	case `"text"`:
		item, err = textItem(m)
	case `"image"`:
		name, _ := unquote(label)
		item, err = imageItem(m, name)
	case `"file"`:
		item, err = fileItem(m)
	default:
		if m.mimeType == nil && m.text == nil && m.data == nil {
			return false, nil // some web APIs have a "_content" of their own
		}
		err = fmt.Errorf(`_content must be "text", "image" or "file", not %s`, plaintext.Cut(string(m.kind), 40))
	}
	if err != nil {
		return false, fmt.Errorf("the content at %s is not valid: %w", cmp.Or(plaintext.Cut(string(w.decoder.StackPointer()), 100), "the result's top"), err)
	}
	if item.Type != Text {
		if w.attachments++; w.attachments > maxAttachments {
			return false, errTooMany
		}
	}
	// Whatever stood inside the item goes with it.
	inside, _ := slices.BinarySearchFunc(w.found, start, func(f found, start int) int { return f.start - start })
	w.found = append(w.found[:inside], found{item, start, w.offset()})
	return true, nil
}

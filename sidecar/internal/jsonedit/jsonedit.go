// Package jsonedit changes parts of a JSON document, and leaves every other byte as its author saved it.
package jsonedit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// Document is valid JSON. A path into it has a string for each member and an int for each element.
type Document struct {
	saved, text []byte
	// newline is empty for a document of one line.
	newline, indent string
}

// Open takes a file's bytes, which may have a byte order mark or be UTF-16. It is nil if they are not JSON.
func Open(saved []byte) *Document {
	d := &Document{saved: saved, text: slices.Clone(jsonfile.UTF8(saved)), indent: "  "}
	if !jsontext.Value(d.text).IsValid(jsontext.AllowDuplicateNames(true)) {
		return nil
	}
	if first, _, several := bytes.Cut(bytes.TrimSpace(d.text), []byte("\n")); several {
		d.newline = "\n"
		if bytes.HasSuffix(first, []byte("\r")) {
			d.newline = "\r\n"
		}
	}
	if members := d.children(d.root()); len(members) > 0 && d.beginsLine(members[0]) {
		d.indent = strings.TrimPrefix(d.marginAt(members[0].lead), d.marginAt(d.root().start))
	}
	return d
}

// Bytes gives the document in the encoding that it was saved in.
func (d *Document) Bytes() []byte {
	encoding := unicode.UTF8
	switch {
	case bytes.HasPrefix(d.saved, []byte("\xEF\xBB\xBF")):
		encoding = unicode.UTF8BOM
	case bytes.HasPrefix(d.saved, []byte("\xFF\xFE")):
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(d.saved, []byte("\xFE\xFF")):
		encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	encoded, _ := encoding.NewEncoder().Bytes(d.text) // the text is valid UTF-8
	return encoded
}

// span is a value from start to end. lead is where its name begins, or start if it has none.
type span struct {
	name             string
	lead, start, end int
}

func (d *Document) root() span {
	start := len(d.text) - len(bytes.TrimLeft(d.text, space))
	return span{lead: start, start: start, end: len(bytes.TrimRight(d.text, space))}
}

const space = " \t\r\n"

func (d *Document) children(of span) (children []span) {
	kind := d.text[of.start]
	if kind != '{' && kind != '[' {
		return nil
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(d.text[of.start:of.end]), jsontext.AllowDuplicateNames(true))
	read := func() (start, end int) {
		value, _ := tokens.ReadValue() // the document is valid
		end = of.start + int(tokens.InputOffset())
		return end - len(value), end
	}
	for _, _ = tokens.ReadToken(); tokens.PeekKind() != '}' && tokens.PeekKind() != ']'; {
		var child span
		child.start, child.end = read()
		if child.lead = child.start; kind == '{' {
			name, _ := jsontext.AppendUnquote(nil, d.text[child.start:child.end])
			child.name = string(name)
			child.start, child.end = read()
		}
		children = append(children, child)
	}
	return children
}

// indexOf is negative if no child answers to step. Of a repeated name the last counts, as for JSON.parse.
func indexOf(children []span, step any) int {
	for i, child := range slices.Backward(children) {
		if step == any(i) || step == any(child.name) && child.lead != child.start {
			return i
		}
	}
	return -1
}

// find goes as far along a path as the document does, and returns the rest.
func (d *Document) find(path []any) (at span, rest []any) {
	for at = d.root(); len(path) > 0; path = path[1:] {
		children := d.children(at)
		i := indexOf(children, path[0])
		if i < 0 {
			break
		}
		at = children[i]
	}
	return at, path
}

// Get is nil if there is nothing at path.
func (d *Document) Get(path ...any) jsontext.Value {
	at, rest := d.find(path)
	if len(rest) > 0 {
		return nil
	}
	return slices.Clone(d.text[at.start:at.end])
}

// Set puts a valid value at path, laid out like its surroundings. What the path lacks is made, and an index past the end appends.
func (d *Document) Set(value jsontext.Value, path ...any) {
	at, rest := d.find(path)
	if len(rest) == 0 {
		d.replace(at, value)
		return
	}
	siblings := d.children(at)
	whole := wrap(value, rest)
	if len(siblings) == 0 || whole[0] != d.text[at.start] {
		d.replace(at, whole)
		return
	}
	last, gap := siblings[len(siblings)-1], ""
	if d.beginsLine(last) {
		gap = d.newline + d.marginAt(last.lead)
	} else if d.newline != "" {
		gap = " "
	}
	added := &Document{text: whole, newline: d.newline, indent: d.indent}
	d.splice(last.end, last.end, ","+gap+added.member(added.children(added.root())[0], d.marginAt(last.lead)))
}

func wrap(value jsontext.Value, path []any) jsontext.Value {
	for _, step := range slices.Backward(path) {
		if name, ok := step.(string); ok {
			opening, _ := jsontext.AppendQuote([]byte("{"), name)
			value = slices.Concat(opening, []byte(":"), value, []byte("}"))
		} else {
			value = slices.Concat([]byte("["), value, []byte("]"))
		}
	}
	return value
}

// Delete removes the member or element at path, if there is one.
func (d *Document) Delete(path ...any) {
	holder, rest := d.find(path[:len(path)-1])
	siblings := d.children(holder)
	switch i := indexOf(siblings, path[len(path)-1]); {
	case len(rest) > 0 || i < 0:
		return
	case i+1 < len(siblings):
		d.splice(siblings[i].lead, siblings[i+1].lead, "")
	case i > 0:
		d.splice(siblings[i-1].end, siblings[i].end, "")
	default:
		d.splice(holder.start+1, holder.end-1, "")
	}
	if _, isName := path[len(path)-1].(string); isName {
		d.Delete(path...) // an earlier member of that name would take its place
	}
}

func (d *Document) replace(at span, value jsontext.Value) {
	added := &Document{text: value, newline: d.newline, indent: d.indent}
	d.splice(at.start, at.end, added.layOut(added.root(), d.marginAt(at.lead)))
}

func (d *Document) splice(start, end int, text string) {
	d.text = slices.Replace(d.text, start, end, []byte(text)...)
}

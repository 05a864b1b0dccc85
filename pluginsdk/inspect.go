package pluginsdk

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/internal/suggest"
)

const (
	// Finding a problem's line takes a pass over the file, so their number is bounded.
	maxProblems = 100
	// A longer line is minified JSON, which is no help to show.
	maxSourceLine = 2200
)

// Inspection is all that can be said about a plugin.json, for tools that report to its author.
type Inspection struct {
	// Manifest holds the fields that passed; the others are empty. It is never nil.
	Manifest *Manifest
	// Problems stop the plugin from loading.
	Problems Problems
	// Warnings are legal and probably not meant: a misspelt key, or a repeated one.
	Warnings Problems

	data    []byte
	decoder jsontext.Decoder
	warn    bool
}

// InspectManifest reads the plugin.json in dir. It fails only if the file cannot be read.
func InspectManifest(dir string) (*Inspection, error) {
	data, err := readManifestFile(dir)
	if err != nil {
		return nil, err
	}
	return inspect(data, true), nil
}

func inspect(data []byte, warn bool) *Inspection {
	in := &Inspection{Manifest: &Manifest{}, data: jsonfile.UTF8(data), warn: warn}
	if len(data) > MaxManifestSize {
		in.Problems = Problems{{File: ManifestFile, Message: "the file is over the limit of 1 MiB"}}
		return in
	}
	// The last of a repeated key counts, as it does for JSON.parse.
	if !jsontext.Value(in.data).IsValid(jsontext.AllowDuplicateNames(true)) {
		in.Problems = Problems{in.syntaxProblem()}
		return in
	}
	in.checkManifest(in.root())
	slices.SortStableFunc(in.Problems, func(a, b Problem) int { return a.Line - b.Line })
	return in
}

func (in *Inspection) syntaxProblem() Problem {
	err := jsonfile.Decode(in.data, new(any))
	at, ok := errors.AsType[*jsonfile.Error](err)
	if !ok {
		return Problem{File: ManifestFile, Message: "not valid JSON"}
	}
	return Problem{File: ManifestFile, Line: at.Line, Column: at.Column, Source: in.sourceLine(at.Line), Message: at.Message}
}

// At places a message at a field, such as "contributes.aiTools[0].entry", or
// at the nearest one around it that the file has.
func (in *Inspection) At(field, message string) Problem {
	at := in.root()
	for _, step := range strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		if child, ok := last(in.children(at), step); ok {
			at = child
		} else {
			break
		}
	}
	return in.problem(at.offset, field, message, "")
}

func (in *Inspection) problem(offset int, field, message, suggestion string) Problem {
	line, column := jsonfile.Position(in.data, offset)
	return Problem{File: ManifestFile, Line: line, Column: column, Source: in.sourceLine(line), Field: field, Message: message, Suggestion: suggestion}
}

func (in *Inspection) sourceLine(number int) string {
	for line := range bytes.Lines(in.data) {
		if number--; number == 0 && len(line) <= maxSourceLine {
			return strings.ToValidUTF8(strings.TrimRight(string(line), "\r\n"), "\uFFFD")
		}
	}
	return ""
}

func (in *Inspection) report(list *Problems, at value, message, suggestion string) {
	switch {
	case len(*list) < maxProblems:
		*list = append(*list, in.problem(at.offset, at.field(), message, suggestion))
	case len(*list) == maxProblems:
		*list = append(*list, in.problem(at.offset, "", fmt.Sprintf("there are more than %d problems: fix these first", maxProblems), ""))
	}
}

func (in *Inspection) fail(at value, message, suggestion string) {
	in.report(&in.Problems, at, message, suggestion)
}

// value is a piece of the file, with its place.
type value struct {
	raw    jsontext.Value
	offset int
	// parent is the field that holds it, and key its name or index there.
	parent, key string
	isItem      bool
}

func (v value) field() string {
	switch {
	case v.isItem:
		return v.parent + "[" + v.key + "]"
	case v.parent == "":
		return v.key
	}
	return v.parent + "." + v.key
}

func (in *Inspection) root() value {
	raw := bytes.TrimLeft(in.data, " \t\r\n")
	return value{raw: raw, offset: len(in.data) - len(raw)}
}

// children returns an object's members or an array's items.
func (in *Inspection) children(of value) []value {
	kind := of.raw.Kind()
	if kind != '{' && kind != '[' {
		return nil
	}
	in.decoder.Reset(bytes.NewBuffer(of.raw), jsontext.AllowDuplicateNames(true))
	children, parent := make([]value, 0, 8), of.field()
	_, err := in.decoder.ReadToken()
	for err == nil && in.decoder.PeekKind() != '}' && in.decoder.PeekKind() != ']' {
		child := value{parent: parent, key: strconv.Itoa(len(children)), isItem: kind == '['}
		if !child.isItem {
			name, err := in.decoder.ReadToken()
			if err != nil {
				break
			}
			child.key = name.String()
		}
		var raw jsontext.Value
		if raw, err = in.decoder.ReadValue(); err == nil {
			end := int(in.decoder.InputOffset())
			child.raw, child.offset = of.raw[end-len(raw):end], of.offset+end-len(raw)
			children = append(children, child)
		}
	}
	return children
}

func last(members []value, key string) (value, bool) {
	for _, member := range slices.Backward(members) {
		if member.key == key {
			return member, true
		}
	}
	return value{}, false
}

// is reports a value that is not of the kind that opens with the given character.
func (in *Inspection) is(v value, kind jsontext.Kind) bool {
	if v.raw.Kind() != kind {
		in.fail(v, fmt.Sprintf("must be %s, not %s", kindName(kind), kindName(v.raw.Kind())), "")
	}
	return v.raw.Kind() == kind
}

func kindName(kind jsontext.Kind) string {
	switch kind {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "a string"
	case '0':
		return "a number"
	}
	return kind.String()
}

// object is a JSON object whose known keys are being read.
type object struct {
	value
	in      *Inspection
	members []value
	known   []string
}

func (in *Inspection) object(v value, known ...string) (object, bool) {
	if !in.is(v, '{') {
		return object{}, false
	}
	o := object{value: v, in: in, members: in.children(v), known: known}
	if in.warn {
		o.warnOfSlips()
	}
	return o, true
}

func (o object) warnOfSlips() {
	seen := map[string]bool{}
	for _, member := range o.members {
		if !slices.Contains(o.known, member.key) {
			if hint := suggest.DidYouMean(member.key, o.known); hint != "" {
				o.in.report(&o.in.Warnings, member, "this key is not known, and is ignored", hint)
			}
		} else if seen[member.key] {
			o.in.report(&o.in.Warnings, member, "this key appears twice, and only the last one counts", "")
		}
		seen[member.key] = true
	}
}

func (o object) optional(key string) (value, bool) { return last(o.members, key) }

func (o object) required(key string) (value, bool) {
	if member, ok := o.optional(key); ok || len(o.in.Problems) > maxProblems {
		return member, ok
	}
	at, hint := value{offset: o.offset, parent: o.field(), key: key}, ""
	for _, member := range o.members {
		if !slices.Contains(o.known, member.key) && suggest.Closest(member.key, o.known) == key {
			at.offset, hint = member.offset, fmt.Sprintf("found %s: did you mean %q?", quote(member.key), key)
		}
	}
	o.in.fail(at, "is required", hint)
	return value{}, false
}

// A rule returns the text to keep, or why it is refused.
type rule func(text string) (keep string, suggestion string, err error)

// text reads a string that passes the rule, or returns "".
func (in *Inspection) text(v value, passes rule) string {
	if !in.is(v, '"') {
		return ""
	}
	unquoted, _ := jsontext.AppendUnquote(make([]byte, 0, 64), v.raw) // The whole file is valid JSON.
	text, suggestion, err := passes(string(unquoted))
	if err != nil {
		in.fail(v, err.Error(), suggestion)
		return ""
	}
	return text
}

func (o object) text(key string, passes rule) string {
	if member, ok := o.required(key); ok {
		return o.in.text(member, passes)
	}
	return ""
}

func (o object) optionalText(key string) string {
	if member, ok := o.optional(key); ok {
		return o.in.text(member, func(text string) (string, string, error) { return text, "", nil })
	}
	return ""
}

func (o object) optionalFlag(key string) bool {
	member, ok := o.optional(key)
	if kind := member.raw.Kind(); ok && kind != 't' && kind != 'f' {
		o.in.fail(member, "must be true or false, not "+kindName(kind), "")
	}
	return ok && member.raw.Kind() == 't'
}

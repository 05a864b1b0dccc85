package schema

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	maxLength = 20000
	// location is where the schema seems to live. Nothing is ever loaded from it or beside it.
	location = "tool:///parameters"
)

// validator is one compiled copy of a schema.
type validator struct {
	root   *jsonschema.Schema
	source jsontext.Value
	// offsets locate each member of the source, by JSON pointer.
	offsets map[string]int
	// metered is set when the schema has references.
	metered bool
	budget
}

func compile(source []byte) (*validator, error) {
	if len(source) == 0 {
		return nil, errors.New(`it is missing; a tool with no arguments has {"type":"object"}`)
	}
	v := &validator{source: jsontext.Value(slices.Clone(source))}
	if err := v.source.Compact(lenient...); err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	if length := utf8.RuneCount(v.source); length > maxLength {
		return nil, fmt.Errorf("it has %d characters as compact JSON, and the limit is %d", length, maxLength)
	}
	document, err := decode(v.source)
	if invalid, ok := errors.AsType[*InvalidError](err); ok {
		return nil, errors.New(invalid.Problems[0])
	}
	if object, _ := document.(map[string]any); object["type"] != "object" && object["properties"] == nil {
		return nil, errors.New(`it needs "type":"object" or "properties" at its root`)
	}

	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(nil) // or a $ref could read a local file
	compiler.UseRegexpEngine(v.compilePattern)
	if err = compiler.AddResource(location, document); err == nil {
		v.root, err = compiler.Compile(location)
	}
	if err != nil {
		return nil, explainCompile(err)
	}
	v.offsets = memberOffsets(v.source)
	for pointer := range v.offsets {
		holder, name := jsontext.Pointer(pointer).Parent(), jsontext.Pointer(pointer).LastToken()
		if name != "$ref" && name != "$dynamicRef" && name != "$recursiveRef" {
			continue
		}
		// This fails where the name is only data, as inside an enum.
		if referrer, err := compiler.Compile(location + "#" + (&url.URL{Fragment: string(holder)}).EscapedFragment()); err == nil {
			v.meter(referrer)
		}
	}
	return v, nil
}

func memberOffsets(source []byte) map[string]int {
	offsets := map[string]int{}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(source), lenient...)
	for {
		if _, err := tokens.ReadToken(); err != nil {
			return offsets
		}
		if kind, read := tokens.StackIndex(tokens.StackDepth()); kind == '{' && read%2 == 1 {
			offsets[string(tokens.StackPointer())] = int(tokens.InputOffset()) + len(":")
		}
	}
}

func explainCompile(err error) error {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if causes, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return fmt.Errorf("it is not a valid JSON Schema: %s", strings.Join(explain(causes).Problems, "; "))
		}
	}
	if unloadable, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return fmt.Errorf("it refers to %q, and nothing outside the schema is loaded: copy that part under $defs", strings.TrimPrefix(unloadable.URL, "tool:///"))
	}
	return fmt.Errorf("it does not compile: %s", strings.ReplaceAll(err.Error(), location, ""))
}

// Discard frees the metaschemas that the validator builds when any program that
// links it starts, which are a sixth of an idle worker. No schema can be used afterwards.
func Discard() {
	for _, draft := range []*jsonschema.Draft{jsonschema.Draft4, jsonschema.Draft6, jsonschema.Draft7, jsonschema.Draft2019, jsonschema.Draft2020} {
		*draft = jsonschema.Draft{}
	}
}

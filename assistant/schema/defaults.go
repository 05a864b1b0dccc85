package schema

import (
	"bytes"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// defaults says what to fill in at one place of the arguments, and below it. nil is nothing.
type defaults struct {
	// members are in the schema's order, with values as it wrote them.
	members    []member
	properties map[string]*defaults
	items      *defaults
}

type member struct {
	name  string
	value jsontext.Value
}

func findDefaults(v *validator) *defaults {
	if !bytes.Contains(v.source, []byte(`"default":`)) {
		return nil
	}
	return v.defaultsOf(v.root, map[*jsonschema.Schema]*defaults{})
}

func (v *validator) defaultsOf(schema *jsonschema.Schema, known map[*jsonschema.Schema]*defaults) *defaults {
	if known[schema] != nil {
		return known[schema]
	}
	d := &defaults{properties: map[string]*defaults{}}
	known[schema] = d
	for _, part := range alwaysApplied(nil, schema) {
		byOffset := func(a, b string) int { return v.offset(part.Properties[a], "") - v.offset(part.Properties[b], "") }
		for _, name := range slices.SortedFunc(maps.Keys(part.Properties), byOffset) {
			if d.properties[name] == nil {
				d.properties[name] = v.defaultsOf(part.Properties[name], known)
			}
			value := v.defaultOf(part.Properties[name])
			if value != nil && !slices.ContainsFunc(d.members, func(m member) bool { return m.name == name }) {
				d.members = append(d.members, member{name, value})
			}
		}
		items, _ := part.Items.(*jsonschema.Schema)
		if part.Items2020 != nil && part.PrefixItems == nil {
			items = part.Items2020
		}
		if items != nil && d.items == nil {
			d.items = v.defaultsOf(items, known)
		}
	}
	return d
}

// alwaysApplied lists a schema and those that hold wherever it does. A default under anyOf or if would be a guess.
func alwaysApplied(found []*jsonschema.Schema, schema *jsonschema.Schema) []*jsonschema.Schema {
	if schema == nil || slices.Contains(found, schema) {
		return found
	}
	found = alwaysApplied(append(found, schema), schema.Ref)
	for _, part := range schema.AllOf {
		found = alwaysApplied(found, part)
	}
	return found
}

func (v *validator) defaultOf(property *jsonschema.Schema) jsontext.Value {
	for _, part := range alwaysApplied(nil, property) {
		if offset := v.offset(part, "/default"); offset > 0 {
			value, _ := jsontext.NewDecoder(bytes.NewBuffer(v.source[offset:]), lenient...).ReadValue()
			return value.Clone()
		}
	}
	return nil
}

// offset is 0 for what the source does not hold.
func (v *validator) offset(schema *jsonschema.Schema, below string) int {
	fragment, own := strings.CutPrefix(schema.Location, location+"#")
	pointer, err := url.PathUnescape(fragment)
	if !own || err != nil {
		return 0
	}
	return v.offsets[pointer+below]
}

// fill adds the missing members to the text of arguments, whose decoded form is value. All else stays byte for byte.
func (d *defaults) fill(arguments []byte, value any) ([]byte, error) {
	if d == nil {
		return arguments, nil
	}
	f := filler{source: arguments, tokens: jsontext.NewDecoder(bytes.NewBuffer(arguments), lenient...)}
	f.visit(d, value)
	if f.copied == 0 {
		return arguments, nil
	}
	if f.out = append(f.out, arguments[f.copied:]...); len(f.out) <= pluginsdk.MaxValueSize {
		return f.out, nil
	}
	return nil, invalidAt(nil, "with its defaults, "+pluginsdk.ErrValueTooLarge.Error())
}

// filler reads text that has been decoded once already, so its reads cannot fail.
type filler struct {
	source []byte
	tokens *jsontext.Decoder
	out    []byte
	copied int
}

func (f *filler) visit(d *defaults, value any) {
	object, isObject := value.(map[string]any)
	array, isArray := value.([]any)
	if d == nil || !isObject && !isArray || len(f.out) > pluginsdk.MaxValueSize {
		_ = f.tokens.SkipValue()
		return
	}
	_, _ = f.tokens.ReadToken()
	for _, item := range array {
		f.visit(d.items, item)
	}
	for range object {
		token, _ := f.tokens.ReadToken()
		name := token.String()
		f.visit(d.properties[name], object[name])
	}
	if isObject {
		f.add(d.members, object)
	}
	_, _ = f.tokens.ReadToken()
}

func (f *filler) add(members []member, object map[string]any) {
	first := len(object) == 0
	for _, m := range members {
		if _, given := object[m.name]; given {
			continue
		}
		here := int(f.tokens.InputOffset())
		f.out, f.copied = append(f.out, f.source[f.copied:here]...), here
		if !first {
			f.out = append(f.out, ',')
		}
		f.out, _ = jsontext.AppendQuote(f.out, m.name)
		f.out, first = append(append(f.out, ':'), m.value...), false
	}
}

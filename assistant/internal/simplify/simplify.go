// Package simplify rewrites a JSON Schema for readers that fail on the full language.
package simplify

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A schema is expanded this deep, and to about this size, and is open beyond.
const (
	maxDepth = 16
	maxBytes = 64 << 10
)

// Schema returns a copy of a schema that every server can read: types,
// descriptions, properties, required, items, string enums and anyOf below the
// root. Local references are expanded, and other rules are put into words in
// the description. Arguments must still be checked against the original.
func Schema(source []byte) jsontext.Value {
	schema := jsontext.Value(slices.Clone(source))
	// This mends lone surrogates. What is not JSON at all then has no members.
	_ = schema.Format(lenient...)
	s := simplifier{root: schema, budget: maxBytes, targets: map[string]jsontext.Value{}}
	root := s.convert(schema, 0, []string{"#"})
	root.flatten()
	root.Type, root.Enum, root.Items = "object", nil, nil
	root.tidy()
	simple, _ := json.Marshal(root) // strings and lists always encode
	return simple
}

type simplifier struct {
	root    jsontext.Value
	budget  int
	targets map[string]jsontext.Value // by reference
}

// convert simplifies one subschema. expanding holds the references that lead to it.
func (s *simplifier) convert(schema jsontext.Value, depth int, expanding []string) *simple {
	out := &simple{}
	if depth > maxDepth || s.budget < 0 {
		return out
	}
	s.budget -= 16 + len(schema)/64 // reading costs too, when references repeat it
	inner := func(schema jsontext.Value) *simple { return s.convert(schema, depth+1, expanding) }
	var types, notes []string
	var parts []*simple
	for _, keyword := range members(schema) {
		value := keyword.value
		switch keyword.name {
		case "type":
			types = slices.DeleteFunc(stringsIn(value), func(name string) bool {
				return !slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean"}, name)
			})
		case "description":
			out.Description = strings.Join(stringsIn(value), " ")
		case "properties":
			for _, member := range members(value) {
				if s.budget -= len(member.name); s.budget > 0 && member.value.Kind() != 'f' {
					out.Properties.add(member.name, inner(member.value))
				}
			}
		case "required":
			out.Required = stringsIn(value)
		case "items", "prefixItems":
			for _, item := range elements(value) {
				if item.Kind() == '{' {
					out.Items = either(out.Items, inner(item))
				}
			}
		case "anyOf", "oneOf":
			var choice *simple
			for _, branch := range elements(value) {
				if !slices.ContainsFunc(members(branch), func(m member) bool { return m.name == "type" && string(m.value) == `"null"` }) {
					choice = either(choice, inner(branch))
				}
			}
			parts = append(parts, cmp.Or(choice, &simple{}))
		case "allOf":
			for _, part := range elements(value) {
				parts = append(parts, inner(part))
			}
		case "$ref":
			// A recursive type is shown once, and is then an object.
			if ref := strings.Join(stringsIn(value), ""); slices.Contains(expanding, ref) {
				parts = append(parts, &simple{Type: "object"})
			} else {
				parts = append(parts, s.convert(s.resolve(ref), depth+1, append(slices.Clip(expanding), ref)))
			}
		case "enum", "const":
			s.budget -= len(value)
			if keyword.name == "const" {
				value = slices.Concat([]byte("["), value, []byte("]"))
			}
			if allowed := stringsIn(value); len(allowed) > 0 && len(allowed) == len(elements(value)) {
				parts = append(parts, &simple{Type: "string", Enum: allowed})
			} else {
				notes = append(notes, "one of "+string(value))
			}
		case "pattern":
			notes = append(notes, "matches /"+strings.Join(stringsIn(value), "")+"/")
		case "format", "default", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
			"minLength", "maxLength", "minItems", "maxItems", "uniqueItems":
			notes = append(notes, keyword.name+" "+string(value))
		}
	}
	if len(notes) > 0 {
		out.Description = strings.TrimSpace(out.Description + " (" + strings.Join(notes, "; ") + ")")
	}
	s.budget -= len(out.Description)
	for _, part := range parts {
		out.absorb(part)
	}
	out.setTypes(types)
	return out
}

// resolve follows a JSON pointer into the root. Any other reference is an open schema.
func (s *simplifier) resolve(ref string) jsontext.Value {
	if target, known := s.targets[ref]; known {
		return target
	}
	pointer, err := url.PathUnescape(strings.TrimPrefix(ref, "#"))
	if err != nil || !strings.HasPrefix(ref, "#/") {
		return nil
	}
	target := s.root
	for token := range jsontext.Pointer(pointer).Tokens() {
		children := members(target)
		if target.Kind() == '[' {
			for i, element := range elements(target) {
				children = append(children, member{strconv.Itoa(i), element})
			}
		}
		target = nil
		if i := slices.IndexFunc(children, func(m member) bool { return m.name == token }); i >= 0 {
			target = children[i].value
		}
	}
	s.targets[ref] = target
	return target
}

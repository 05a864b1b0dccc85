package simplify

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// simple is all that is kept of a schema.
type simple struct {
	Type        string     `json:"type,omitzero"`
	Description string     `json:"description,omitzero"`
	Enum        []string   `json:"enum,omitzero"`
	Properties  properties `json:"properties,omitzero"`
	Required    []string   `json:"required,omitempty"`
	Items       *simple    `json:"items,omitzero"`
	AnyOf       []*simple  `json:"anyOf,omitzero"`
}

// either is a schema for what a or b allows. a may be nil.
func either(a, b *simple) *simple {
	switch {
	case a == nil || reflect.DeepEqual(a, b):
		return b
	case a.Enum != nil && b.Enum != nil:
		a.Enum = append(a.Enum, b.Enum...)
		a.Description = strings.TrimSpace(a.Description + " " + b.Description)
		return a
	case a.AnyOf != nil && a.Type == "":
		a.AnyOf = append(a.AnyOf, b)
		return a
	}
	return &simple{AnyOf: []*simple{a, b}}
}

// absorb adds the rules of a schema that holds as well.
func (s *simple) absorb(part *simple) {
	s.Type, s.Items = cmp.Or(s.Type, part.Type), cmp.Or(s.Items, part.Items)
	s.Description = strings.TrimSpace(s.Description + " " + part.Description)
	if s.Enum == nil {
		s.Enum = part.Enum
	}
	if s.AnyOf == nil {
		s.AnyOf = part.AnyOf
	}
	for _, p := range part.Properties {
		s.Properties.add(p.name, p.schema)
	}
	s.Required = append(s.Required, part.Required...)
}

func (s *simple) setTypes(types []string) {
	switch {
	case len(types) == 1:
		s.Type = types[0]
	case len(types) > 1 && s.AnyOf == nil:
		whole := *s
		*s = simple{Description: whole.Description}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(types))) {
			branch := &simple{Type: name}
			switch name {
			case "object":
				branch.Properties, branch.Required = whole.Properties, whole.Required
			case "array":
				branch.Items = whole.Items
			case "string":
				branch.Enum = whole.Enum
			}
			s.AnyOf = append(s.AnyOf, branch)
		}
	case s.Type == "" && s.Properties != nil:
		s.Type = "object"
	case s.Type == "" && s.Items != nil:
		s.Type = "array"
	}
}

// flatten makes one object of a choice of objects, with all their properties.
// What every branch requires stays required, and the rest is put into words.
func (s *simple) flatten() {
	branches := s.AnyOf
	s.AnyOf = nil
	if len(branches) == 0 {
		return
	}
	var sets []string
	own := len(s.Properties)
	for _, branch := range branches {
		branch.flatten()
		for _, p := range branch.Properties {
			switch i := s.Properties.index(p.name); {
			case i < 0:
				s.Properties = append(s.Properties, p)
			case i >= own:
				s.Properties[i].schema = either(s.Properties[i].schema, p.schema)
			}
		}
		if len(branch.Required) > 0 {
			sets = append(sets, strings.Join(branch.Required, " and "))
		}
	}
	for _, name := range branches[0].Required {
		if !slices.ContainsFunc(branches, func(branch *simple) bool { return !slices.Contains(branch.Required, name) }) {
			s.Required = append(s.Required, name)
		}
	}
	if len(sets) == len(branches) {
		s.Description = strings.TrimSpace(s.Description + " Give " + strings.Join(sets, ", or ") + ".")
	}
}

// tidy adds what servers insist on, and drops what does not go with the type.
func (s *simple) tidy() {
	if s.Type == "object" {
		s.flatten()
		if s.Properties == nil {
			s.Properties = properties{}
		}
	} else {
		s.Properties = nil
	}
	if s.Type != "string" {
		s.Enum = nil
	}
	if s.Type == "array" {
		s.Items = cmp.Or(s.Items, &simple{})
		s.Items.tidy()
	} else {
		s.Items = nil
	}
	if s.Type != "" {
		s.AnyOf = nil
	}
	s.Enum = distinct(s.Enum)
	s.Required = slices.DeleteFunc(distinct(s.Required), func(name string) bool { return s.Properties.index(name) < 0 })
	for _, p := range s.Properties {
		p.schema.tidy()
	}
	for _, branch := range s.AnyOf {
		branch.tidy()
	}
}

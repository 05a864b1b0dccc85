package simplify

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// properties keeps the author's order, which is the order that a model writes them in.
type properties []property

type property struct {
	name   string
	schema *simple
}

func (p properties) index(name string) int {
	return slices.IndexFunc(p, func(other property) bool { return other.name == name })
}

// add appends a property, or adds rules to one that is there.
func (p *properties) add(name string, schema *simple) {
	if i := p.index(name); i >= 0 {
		(*p)[i].schema.absorb(schema)
	} else {
		*p = append(*p, property{name, schema})
	}
}

func (p properties) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, property := range p {
		if err := encoder.WriteToken(jsontext.String(property.name)); err != nil {
			return err
		}
		if err := json.MarshalEncode(encoder, property.schema); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndObject)
}

type member struct {
	name  string
	value jsontext.Value
}

// members lists an object's members in order. Any other value has none.
func members(object jsontext.Value) (list []member) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(object), jsontext.AllowDuplicateNames(true))
	if open, err := decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return nil
	}
	for decoder.PeekKind() == '"' {
		var next member
		if json.UnmarshalDecode(decoder, &next.name) != nil || json.UnmarshalDecode(decoder, &next.value) != nil {
			break
		}
		list = append(list, next)
	}
	return list
}

// elements lists an array's elements. Any other value is a list of itself.
func elements(value jsontext.Value) (list []jsontext.Value) {
	if json.Unmarshal(value, &list, jsontext.AllowDuplicateNames(true)) != nil {
		return []jsontext.Value{value}
	}
	return list
}

// stringsIn lists the elements that are strings.
func stringsIn(value jsontext.Value) (list []string) {
	for _, element := range elements(value) {
		var text string
		if element.Kind() == '"' && json.Unmarshal(element, &text) == nil {
			list = append(list, text)
		}
	}
	return list
}

func distinct(list []string) (out []string) {
	seen := make(map[string]bool, len(list))
	for _, item := range list {
		if !seen[item] {
			seen[item], out = true, append(out, item)
		}
	}
	return out
}

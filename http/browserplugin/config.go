package browserplugin

import (
	"errors"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// property is one setting. Its keywords mean what they do in JSON Schema.
type property struct {
	Type    jsontext.Value `json:"type,omitzero"`
	Default jsontext.Value `json:"default,omitzero"`
	Enum    jsontext.Value `json:"enum,omitzero"`
	Minimum jsontext.Value `json:"minimum,omitzero"`
	Maximum jsontext.Value `json:"maximum,omitzero"`
	Pattern jsontext.Value `json:"pattern,omitzero"`
}

// schema describes an object that holds this one setting.
func (p property) schema(name string) *schema.Schema {
	source, _ := json.Marshal(map[string]any{"type": "object", "properties": map[string]property{name: p}})
	return schema.New(source)
}

// problem says what is wrong with the declaration itself.
func (p property) problem(name string) string {
	if p.Type == nil {
		return "needs a type"
	}
	compiled := p.schema(name)
	if err := compiled.Err(); err != nil {
		return err.Error()
	}
	for _, fault := range compiled.Faults() {
		if fault.Kind == schema.Unchecked {
			return fault.Field + ": " + fault.Message
		}
	}
	return ""
}

func (p property) check(name string, value jsontext.Value) []string {
	object, _ := json.Marshal(map[string]jsontext.Value{name: value})
	_, err := p.schema(name).Prepare(object)
	if wrong, ok := errors.AsType[*schema.InvalidError](err); ok {
		return wrong.Problems
	}
	return nil
}

// checkConfig accepts an object whose declared settings are valid. Other keys pass.
func (m *Manifest) checkConfig(config jsontext.Value) error {
	var settings map[string]jsontext.Value
	if err := jsonfile.Decode(config, &settings); err != nil {
		return invalid("the config", []string{err.Error()})
	} else if settings == nil {
		return invalid("the config", []string{"the document must be an object"})
	}
	var problems []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if declared, ok := m.Configuration.Properties[name]; ok {
			problems = append(problems, declared.check(name, settings[name])...)
		}
	}
	if problems != nil {
		return invalid("the config", problems)
	}
	return nil
}

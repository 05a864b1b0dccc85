package addon

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// checkNames refuses an argument that the schema does not declare. JSON Schema
// allows those, but aamio does not, so an add-on does not expect them.
func (t Tool) checkNames(arguments map[string]jsontext.Value) error {
	var schema map[string]any
	_ = json.Unmarshal(t.InputSchema, &schema)
	declared := map[string]any{}
	if len(schema) == 0 || collectProperties(schema, declared) {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if _, known := declared[name]; !known {
			takes := cmp.Or(strings.Join(slices.Sorted(maps.Keys(declared)), ", "), "no arguments")
			return refuse(InvalidArguments, "The tool %s has no argument %.80q. It takes %s.", t.Name, name, takes)
		}
	}
	return nil
}

// collectProperties adds those that a schema declares, and reports whether it has a rule of its own for others.
func collectProperties(schema any, declared map[string]any) (rulesOthers bool) {
	switch schema := schema.(type) {
	case []any:
		for _, part := range schema {
			rulesOthers = collectProperties(part, declared) || rulesOthers
		}
	case map[string]any:
		properties, _ := schema["properties"].(map[string]any)
		maps.Copy(declared, properties)
		for _, keyword := range []string{"additionalProperties", "patternProperties", "unevaluatedProperties", "$ref"} {
			rulesOthers = rulesOthers || schema[keyword] != nil
		}
		for _, keyword := range []string{"allOf", "anyOf", "oneOf", "then", "else"} {
			rulesOthers = collectProperties(schema[keyword], declared) || rulesOthers
		}
	}
	return rulesOthers
}

// unmetNeed names the first need of a command or tool that the sidecar cannot meet. It is empty if there is none.
func unmetNeed(kind, name string, needs []string) string {
	i := slices.IndexFunc(needs, func(need string) bool { return need != ownKeyNeed })
	if i < 0 {
		return ""
	}
	return fmt.Sprintf("the %s %s needs %.80q, and the sidecar can only give %q", kind, name, needs[i], ownKeyNeed)
}

// UnmetNeed says which command or tool cannot run for a need that the sidecar cannot meet. It is empty if all can.
func (m *Manifest) UnmetNeed() (first string) {
	for _, name := range slices.Sorted(maps.Keys(m.Commands)) {
		first = cmp.Or(first, unmetNeed(commandKind, name, m.Commands[name].Needs))
	}
	for _, tool := range m.Tools {
		first = cmp.Or(first, unmetNeed(toolKind, tool.Name, tool.Needs))
	}
	return first
}

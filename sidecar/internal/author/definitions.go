package author

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// declaration is a tool of plugin.json, with each member as it is written. One that is absent is nil.
type declaration struct {
	ID          jsontext.Value `json:"id,omitzero"`
	Description jsontext.Value `json:"description,omitzero"`
	Kind        jsontext.Value `json:"kind,omitzero"`
	Entry       jsontext.Value `json:"entry,omitzero"`
	Parameters  jsontext.Value `json:"parameters,omitzero"`
	Output      jsontext.Value `json:"output,omitzero"`
}

// member is a part of a declaration that the code decides.
type member struct {
	name  string
	value jsontext.Value
}

func (d declaration) members() []member {
	return []member{{"description", d.Description}, {"kind", d.Kind}, {"entry", d.Entry}, {"parameters", d.Parameters}, {"output", d.Output}}
}

// difference is one way in which plugin.json is behind the code.
type difference struct {
	// index is the tool's place in the manifest, and -1 for one that is missing there.
	index int
	id    string
	// member is what belongs at that place. Without a name it is a whole tool, and without a value it must go.
	member
}

// differences compares the tools of a manifest with those that defineTool made. The problems are definitions that no manifest could hold.
func differences(tools jsontext.Value, code workerhost.Inspection, entry string) (found []difference, problems pluginsdk.Problems) {
	var items []jsontext.Value
	_ = json.Unmarshal(tools, &items, jsontext.AllowDuplicateNames(true)) // another shape is the manifest's own problem
	declared := make([]declaration, len(items))
	for i, item := range items {
		_ = json.Unmarshal(item, &declared[i], jsontext.AllowDuplicateNames(true))
	}
	for _, definition := range code.Definitions {
		wanted, faults := declare(definition, entry)
		// A tool that is declared under another id keeps that, since clients know it.
		var places []int
		for i, tool := range declared {
			if textOf(tool.ID) == definition.Key || textOf(tool.Entry) == definition.Key {
				places = append(places, i)
			}
		}
		if places != nil {
			faults = slices.DeleteFunc(faults, func(fault pluginsdk.Problem) bool { return strings.HasSuffix(fault.Field, ".id") })
		}
		if problems = append(problems, faults...); len(faults) > 0 {
			continue
		}
		if places == nil {
			whole, _ := json.Marshal(wanted)
			found = append(found, difference{-1, definition.Key, member{value: whole}})
		}
		for _, i := range places {
			for j, has := range declared[i].members() {
				if want := wanted.members()[j]; !jsonfile.Same(has.value, want.value) {
					found = append(found, difference{i, textOf(declared[i].ID), want})
				}
			}
		}
	}
	// A tool whose id is its entry came from a sync, and its definition has been renamed or deleted.
	for i, tool := range slices.Backward(declared) {
		if id := textOf(tool.ID); len(code.Definitions) > 0 && id != "" && id == textOf(tool.Entry) && !slices.Contains(code.Functions, id) {
			found = append(found, difference{index: i, id: id})
		}
	}
	return found, problems
}

// declare holds a definition to the manifest's rules.
func declare(definition workerhost.Definition, entry string) (wanted declaration, problems pluginsdk.Problems) {
	refuse := func(field, message, suggestion string) {
		field = strings.Replace(field, ".parameters", ".input", 1)
		problems = append(problems, pluginsdk.Problem{File: entry, Field: "aiTools." + definition.Key + field, Message: message, Suggestion: suggestion})
	}
	if err := json.Unmarshal(definition.Declaration, &wanted); err != nil {
		refuse("", cmp.Or(definition.Error, err.Error()), "")
		return wanted, problems
	}
	wanted.ID, _ = jsontext.AppendQuote(nil, definition.Key)
	wanted.Entry = wanted.ID
	tool, _ := json.Marshal(wanted)
	const alone = `{"id":"a.b","name":"a","version":"1.0.0","apiVersion":"1","entry":"a.js","capabilities":["ai:tool"],"contributes":{"aiTools":[%s]}}`
	if _, err := pluginsdk.ParseManifest(fmt.Appendf(nil, alone, tool)); err != nil {
		for _, problem := range problemsOf(err, entry) {
			refuse(strings.TrimPrefix(problem.Field, "contributes.aiTools[0]"), problem.Message, problem.Suggestion)
		}
	}
	if err := schema.ForWorker(wanted.Parameters).Err(); err != nil {
		refuse(".input", "cannot be used: "+err.Error(), "a tool takes one object, such as z.object({ … })")
	}
	return wanted, problems
}

func textOf(value jsontext.Value) string {
	text, _ := jsontext.AppendUnquote(nil, value)
	return string(text)
}

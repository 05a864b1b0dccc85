package simplify

import (
	"slices"
	"strings"
)

// flattenRoot makes one object of a root's allOf, anyOf and oneOf, which clients refuse there.
// It has all their properties. What every branch requires stays required, and the rest is put into words.
func flattenRoot(root *tree) {
	properties, required := object(slices.Clone(root.get("properties").list())...), namesIn(root.get("required"))
	description := root.get("description").string()
	for _, part := range root.take("allOf").list() {
		flattenRoot(part.tree)
		for _, p := range part.get("properties").list() {
			if known := properties.get(p.name); known != nil {
				p.tree = both(known, p.tree)
			}
			properties.set(p.name, p.tree)
		}
		required = append(required, namesIn(part.get("required"))...)
		description += " " + part.get("description").string()
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		branches := root.take(keyword).list()
		for _, branch := range branches {
			flattenRoot(branch.tree)
		}
		for _, p := range propertiesOfAny(branches).children {
			if properties.get(p.name) == nil {
				properties.children = append(properties.children, p)
			}
		}
		common, advice := requiredOfAny(branches)
		required, description = append(required, common...), description+advice
	}
	// OpenAI refuses these at the root too.
	for _, keyword := range []string{"not", "enum", "const"} {
		root.take(keyword)
	}
	root.set("properties", properties)
	if len(required) > 0 {
		list := array()
		for _, name := range distinct(required) {
			list.children = append(list.children, child{tree: quoted(name)})
		}
		root.set("required", list)
	}
	if description != root.get("description").string() && strings.TrimSpace(description) != "" {
		root.set("description", quoted(strings.TrimSpace(description)))
	}
}

func namesIn(list *tree) (names []string) {
	for _, item := range list.list() {
		names = append(names, item.string())
	}
	return names
}

// propertiesOfAny gives each property what any of the branches allows for it.
func propertiesOfAny(branches []child) *tree {
	properties, forms, known := object(), map[string][]*tree{}, map[[2]string]bool{}
	for _, branch := range branches {
		for _, p := range branch.get("properties").list() {
			if forms[p.name] == nil {
				properties.children = append(properties.children, p)
			}
			if key := [2]string{p.name, string(p.append(nil))}; !known[key] {
				known[key], forms[p.name] = true, append(forms[p.name], p.tree)
			}
		}
	}
	for i, p := range properties.children {
		if len(forms[p.name]) > 1 {
			properties.children[i].tree = object(child{"anyOf", array(forms[p.name]...)})
		}
	}
	return properties
}

// requiredOfAny gives the names that all branches require, and a sentence on the others.
func requiredOfAny(branches []child) (common []string, advice string) {
	var sets []string
	counts := map[string]int{}
	for _, branch := range branches {
		names := distinct(namesIn(branch.get("required")))
		for i, name := range names {
			if counts[name]++; counts[name] == len(branches) {
				common = append(common, name)
			}
			if constant := branch.get("properties").get(name).get("const"); constant != nil {
				names[i] += " = " + string(constant.append(nil))
			}
		}
		if len(names) > 0 {
			sets = append(sets, strings.Join(names, " and "))
		}
	}
	if len(sets) > 1 && len(sets) == len(branches) && len(counts) > len(common) {
		advice = " Give " + strings.Join(distinct(sets), ", or ") + "."
	}
	return common, advice
}

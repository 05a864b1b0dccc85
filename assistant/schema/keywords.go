package schema

import (
	"slices"
	"strings"
)

// draft is a version of JSON Schema. Later ones are greater.
type draft int

const (
	draft4    draft = 4
	draft6    draft = 6
	draft7    draft = 7
	draft2019 draft = 2019
	draft2020 draft = 2020
)

// draftAt is the draft whose metaschema has an address, or 0.
func draftAt(address string) draft {
	_, rest, _ := strings.Cut(strings.TrimSuffix(address, "#"), "://json-schema.org/")
	return map[string]draft{
		"draft-04/schema": draft4, "draft-06/schema": draft6, "draft-07/schema": draft7,
		"draft/2019-09/schema": draft2019, "draft/2020-12/schema": draft2020, "schema": draft2020,
	}[rest]
}

// has reports whether a keyword means anything in a draft. Older spellings stay
// in force in newer drafts: their authors meant a rule, and forgot "$schema".
func (d draft) has(keyword string) bool {
	switch keyword {
	case "const", "contains", "propertyNames", "$id":
		return d >= draft6
	case "if", "then", "else":
		return d >= draft7
	case "$anchor", "dependentRequired", "dependentSchemas", "minContains", "maxContains", "unevaluatedItems", "unevaluatedProperties":
		return d >= draft2019
	case "prefixItems", "$dynamicRef", "$dynamicAnchor":
		return d >= draft2020
	case "$recursiveRef", "$recursiveAnchor":
		return d == draft2019
	case "id":
		return d == draft4
	}
	return true
}

// keywords compiles one schema object.
type keywords struct {
	*compiler
	n  *node
	in *resource
	// values has the token of each keyword that is usable and in force.
	values map[string]int
}

func (k *keywords) compile() {
	version := k.version()
	_, hasReference := k.values["$ref"]
	for _, name := range k.members(k.n.at) {
		keyword := string(k.text(name))
		// Up to draft 7, a reference is all that counts of its schema.
		besideReference := hasReference && version <= draft7 && !slices.Contains([]string{"$ref", "definitions", "$defs", "default"}, keyword)
		if besideReference || !version.has(keyword) {
			k.ignored[k.start(name+1)] = true
			delete(k.values, keyword)
		} else if k.values[keyword] == name+1 && !k.isUsable(keyword, name+1) {
			delete(k.values, keyword)
		}
	}
	k.identify(version)
	k.n.fallback = k.values["default"]
	k.compileValues()
	k.compileNumber()
	k.compileString()
	k.compileArray()
	k.compileObject()
	k.compileLogic()
	for _, keyword := range []string{"$defs", "definitions"} {
		k.eachMember(keyword, func(name int) { k.node(name+1, k.in) })
	}
}

func (k *keywords) version() draft {
	at, named := k.values["$schema"]
	if !named || k.kind(at) != kindString {
		return k.in.draft
	}
	version := draftAt(string(k.text(at)))
	if version == 0 {
		k.fault(Ignored, at, "names no draft that is known, which are 4, 6, 7, 2019-09 and 2020-12")
		return k.in.draft
	}
	return version
}

func (k *keywords) isUsable(keyword string, at int) bool {
	if k.trusted {
		return true
	}
	shape := keywordShapes().declared(keyword)
	if shape == nil || k.passes(shape, at, nil) {
		return true
	}
	// Past the listed faults, the words are not worth their work.
	message := ""
	if k.counts[Unchecked] < maxFaults || k.counts[Ignored] < maxFaults && isNote(keyword) {
		message = k.describe(k.firstProblem(shape, at), at)
	}
	if isNote(keyword) {
		k.fault(Ignored, at, message)
	} else {
		k.switchOff(k.n, at, message)
	}
	return false
}

func isNote(keyword string) bool {
	return slices.Contains([]string{"$schema", "$comment", "title", "description", "examples", "deprecated", "readOnly", "writeOnly", "format"}, keyword)
}

func (k *keywords) hasAny(keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool { return k.values[keyword] != 0 })
}

// list gives the items of an array. Any other value is a list of itself.
func (k *keywords) list(at int) (tokens []int) {
	if k.kind(at) != kindArray {
		return []int{at}
	}
	for _, item := range k.items(at) {
		tokens = append(tokens, item)
	}
	return tokens
}

func (k *keywords) eachMember(keyword string, visit func(name int)) {
	if at, given := k.values[keyword]; given {
		for _, name := range k.members(at) {
			visit(name)
		}
	}
}

func (k *keywords) child(at int) *node {
	child := k.node(at, k.in)
	k.holders[child] = append(k.holders[child], k.n)
	return child
}

// subschema is nil for a keyword that is not there, as subschemas is.
func (k *keywords) subschema(keyword string) *node {
	if at, given := k.values[keyword]; given {
		return k.child(at)
	}
	return nil
}

func (k *keywords) subschemas(keyword string) (list []*node) {
	if at, given := k.values[keyword]; given {
		for _, item := range k.list(at) {
			list = append(list, k.child(item))
		}
	}
	return list
}

func (k *keywords) limits(least, most string, otherwise int) limits {
	l := limits{otherwise, unlimited}
	if at, given := k.values[least]; given {
		l.least = parseDecimal(k.raw(at), nil).count()
	}
	if at, given := k.values[most]; given {
		l.most = parseDecimal(k.raw(at), nil).count()
	}
	return l
}

func (k *keywords) compileValues() {
	if at, given := k.values["type"]; given {
		k.n.types = 0
		for _, name := range k.list(at) {
			k.n.types |= map[string]kinds{
				"object": kindObject, "array": kindArray, "string": kindString, "number": kindNumber,
				"integer": kindInteger, "boolean": kindBoolean, "null": kindNull,
			}[string(k.text(name))]
		}
	}
	if at, given := k.values["const"]; given {
		k.n.sets = append(k.n.sets, k.newValueSet([]int{at}))
	}
	if at, given := k.values["enum"]; given {
		k.n.sets = append(k.n.sets, k.newValueSet(k.list(at)))
	}
}

func (k *keywords) compileNumber() {
	var r numberRules
	for i, keywords := range [][2]string{{"minimum", "exclusiveMinimum"}, {"maximum", "exclusiveMaximum"}} {
		side := 1 - 2*i
		strict, hasStrict := k.values[keywords[1]]
		if at, given := k.values[keywords[0]]; given {
			r.bounds = append(r.bounds, bound{parseDecimal(k.raw(at), nil), side, hasStrict && k.isTrue(strict)})
		} else if hasStrict && k.isTrue(strict) {
			k.switchOff(k.n, strict, "must be a number, or have "+keywords[0]+" beside it")
		}
		if hasStrict && k.kind(strict) != kindBoolean {
			r.bounds = append(r.bounds, bound{parseDecimal(k.raw(strict), nil), side, true})
		}
	}
	if at, given := k.values["multipleOf"]; given {
		r.multipleOf = new(parseDecimal(k.raw(at), nil))
	}
	if r.bounds != nil || r.multipleOf != nil {
		k.n.number = new(r)
	}
}

func (k *keywords) compileString() {
	r := stringRules{length: k.limits("minLength", "maxLength", 0)}
	if at, given := k.values["pattern"]; given {
		r.pattern = k.pattern(k.n, at)
	}
	if at, given := k.values["format"]; given && k.in.draft <= draft7 {
		r.format = formatNamed(string(k.text(at)))
	}
	if r != (stringRules{length: limits{0, unlimited}}) {
		k.n.string = new(r)
	}
}

func (k *keywords) compileArray() {
	if !k.hasAny("minItems", "maxItems", "uniqueItems", "prefixItems", "items", "contains", "unevaluatedItems") {
		return
	}
	r := &arrayRules{
		length: k.limits("minItems", "maxItems", 0), matches: k.limits("minContains", "maxContains", 1),
		prefix: k.subschemas("prefixItems"), contains: k.subschema("contains"), unevaluated: k.subschema("unevaluatedItems"),
		unique: k.hasAny("uniqueItems") && k.isTrue(k.values["uniqueItems"]),
	}
	switch at, given := k.values["items"]; {
	case given && k.kind(at) == kindArray && r.prefix != nil:
		k.switchOff(k.n, at, "must be one schema, where prefixItems lists the first items")
	case given && k.kind(at) == kindArray:
		r.prefix, r.rest = k.subschemas("items"), k.subschema("additionalItems")
	case !k.lost("prefixItems"):
		r.rest = k.subschema("items")
	}
	k.n.array = r
	k.n.remembered = k.n.remembered || r.unevaluated != nil
}

// lost reports whether a keyword is written here, and switched off.
func (k *keywords) lost(keyword string) bool {
	return k.incomplete[k.n] && !k.hasAny(keyword) && k.lookUp(k.n.at, keyword) != absent
}

func (k *keywords) compileObject() {
	if !k.hasAny("minProperties", "maxProperties", "required", "properties", "patternProperties", "additionalProperties",
		"unevaluatedProperties", "propertyNames", "dependentRequired", "dependentSchemas", "dependencies") {
		return
	}
	r := &objectRules{size: k.limits("minProperties", "maxProperties", 0), byName: map[string]int{}}
	mention := func(name int) int {
		text := string(k.text(name))
		if _, known := r.byName[text]; !known {
			r.byName[text], r.properties = len(r.properties), append(r.properties, property{name: text})
		}
		return r.byName[text]
	}
	k.eachMember("properties", func(name int) {
		index := mention(name)
		r.properties[index].schema = k.child(name + 1)
		if !isPortableName(r.properties[index].name) {
			k.fault(OddName, name, "some model APIs refuse a tool with such a property name: use 1 to 64 of A-Z, a-z, 0-9, _, . and -")
		}
	})
	if at, given := k.values["required"]; given {
		for _, name := range k.list(at) {
			if index := mention(name); !r.properties[index].required {
				r.properties[index].required, r.required = true, append(r.required, index)
			}
		}
	}
	for _, keyword := range []string{"dependentRequired", "dependentSchemas", "dependencies"} {
		k.eachMember(keyword, func(name int) {
			d := dependency{property: mention(name)}
			if keyword == "dependentSchemas" || k.kind(name+1) != kindArray {
				d.schema = k.child(name + 1)
			} else {
				for _, needed := range k.list(name + 1) {
					d.required = append(d.required, mention(needed))
				}
			}
			r.dependencies = append(r.dependencies, d)
		})
	}
	// Which properties are additional is known only if all the others are.
	allKnown := !k.lost("properties") && !k.lost("patternProperties")
	k.eachMember("patternProperties", func(name int) {
		if p := (patternProperty{k.pattern(k.n, name), k.child(name + 1)}); p.pattern != nil {
			r.patterns = append(r.patterns, p)
		} else {
			allKnown = false
		}
	})
	if additional := k.subschema("additionalProperties"); allKnown {
		r.additional = additional
	}
	r.names, r.unevaluated = k.subschema("propertyNames"), k.subschema("unevaluatedProperties")
	k.n.object = r
	k.n.remembered = k.n.remembered || r.unevaluated != nil
}

func isPortableName(name string) bool {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-"
	return name != "" && len(name) <= 64 && strings.Trim(name, allowed) == ""
}

func (k *keywords) compileLogic() {
	if !k.hasAny("$ref", "$dynamicRef", "$recursiveRef", "allOf", "anyOf", "oneOf", "not", "if", "then", "else") {
		return
	}
	r := &logicRules{all: k.subschemas("allOf"), not: k.subschema("not")}
	r.condition, r.then, r.otherwise = k.subschema("if"), k.subschema("then"), k.subschema("else")
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if branches := k.subschemas(keyword); branches != nil {
			r.choices = append(r.choices, &choice{branches: branches, exactlyOne: keyword == "oneOf"})
		}
	}
	for _, keyword := range []string{"$ref", "$dynamicRef", "$recursiveRef"} {
		if at, given := k.values[keyword]; given {
			k.references = append(k.references, &reference{holder: k.n, at: at, in: k.in, isDynamic: keyword != "$ref"})
		}
	}
	k.n.logic = r
}

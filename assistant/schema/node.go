package schema

import "slices"

// node is a compiled schema or subschema. It does not change once the whole schema is compiled.
type node struct {
	types kinds
	// hasRules is false where the type is all that there is to check.
	hasRules bool
	// possible is the kinds that could pass, going by what else is applied to the value, too.
	possible kinds
	// remembered is set where two ways through the schema can meet on one value.
	remembered bool
	// leadsToDefaults is set if there is a default to fill in here, or below.
	leadsToDefaults bool

	sets   []*valueSet
	number *numberRules
	string *stringRules
	array  *arrayRules
	object *objectRules
	logic  *logicRules

	// at is its token in the schema's document, and fallback that of its default, or 0.
	at, fallback int
	// resource is set if it has dynamic anchors.
	resource *resource
}

// limits are the least and the most of a count.
type limits struct{ least, most int }

const unlimited = 1<<31 - 1

type numberRules struct {
	bounds     []bound
	multipleOf *decimal
}

// bound holds for a number that is on one side of its limit: 1 is above, and -1 below.
type bound struct {
	limit     decimal
	side      int
	exclusive bool
}

type stringRules struct {
	length  limits
	pattern *pattern
	format  *format
}

type arrayRules struct {
	length      limits
	prefix      []*node
	rest        *node
	unique      bool
	contains    *node
	matches     limits
	unevaluated *node
}

// item is the schema for a position, or nil.
func (r *arrayRules) item(position int) *node {
	if position < len(r.prefix) {
		return r.prefix[position]
	}
	return r.rest
}

type objectRules struct {
	size limits
	// properties has every name that the rules mention: first those under "properties", in their order.
	properties   []property
	byName       map[string]int
	required     []int
	patterns     []patternProperty
	additional   *node
	names        *node
	dependencies []dependency
	unevaluated  *node
}

type property struct {
	name string
	// schema is nil for a name that is only required, or depended on.
	schema   *node
	required bool
	fallback *fallback
}

type patternProperty struct {
	pattern *pattern
	schema  *node
}

// dependency applies when a property is present.
type dependency struct {
	property int
	required []int
	schema   *node
}

// find returns a property's index, or absent. Members mostly come in the schema's order, so a guess is tried first.
func (r *objectRules) find(name []byte, guess int) int {
	if guess < len(r.properties) && r.properties[guess].name == string(name) {
		return guess
	}
	if index, found := r.byName[string(name)]; found {
		return index
	}
	return absent
}

// declared is the schema under "properties" for a name, or nil.
func (n *node) declared(name string) *node {
	if n.object != nil {
		if index, found := n.object.byName[name]; found {
			return n.object.properties[index].schema
		}
	}
	return nil
}

// logicRules apply other schemas to the same value.
type logicRules struct {
	// all has the target of $ref, and allOf.
	all     []*node
	dynamic *dynamicReference
	choices []*choice
	not     *node

	condition, then, otherwise *node
}

// dynamicReference goes to the outermost resource that has its anchor, or else to target.
type dynamicReference struct {
	target *node
	anchor string
}

// alwaysApplied adds a schema, and those that hold wherever it does, to the list that starts at list[from]. It stops at most schemas.
func alwaysApplied(list []*node, from int, n *node, most int) []*node {
	if len(list)-from >= most || slices.Contains(list[from:], n) {
		return list
	}
	list = append(list, n)
	if n.logic != nil {
		for _, part := range n.logic.all[:min(len(n.logic.all), most)] {
			list = alwaysApplied(list, from, part, most)
		}
	}
	return list
}

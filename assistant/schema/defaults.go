package schema

import (
	"bytes"
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// maxApplied is the most schemas that are searched for one value's defaults and repairs.
const maxApplied = 256

// fallback is a property's default, known to pass the property's schema.
type fallback struct {
	// member is "name":value, with the value as the author wrote it.
	member []byte
	depth  int
}

// defaultFinder judges a schema's defaults, all on one budget of work.
type defaultFinder struct {
	*compiler
	value *checker
	// written is the schema with its numbers as the author wrote them. Its tokens are the same.
	written *document
	doubles bool
	faulted map[int]bool
}

// findDefaults notes each default that breaks its schema, and readies the others of properties to be filled in.
func (c *compiler) findDefaults(source []byte, doubles bool) {
	if !slices.ContainsFunc(c.nodes, func(n *node) bool { return n.fallback != 0 }) {
		return
	}
	f := defaultFinder{compiler: c, value: newChecker(context.Background(), len(c.data)/16), doubles: doubles, faulted: map[int]bool{}}
	defer f.value.release()
	f.written = c.schema
	if !bytes.Equal(source, c.data) {
		exact := new(scanner)
		exact.scan(source, reading{lenient: true})
		f.written = &exact.document
	}
	var holders []*node
	for _, n := range c.nodes {
		if n.fallback != 0 {
			f.fits(n.fallback, n)
		}
		if n.object == nil {
			continue
		}
		for i := range n.object.properties {
			p := &n.object.properties[i]
			if at := defaultOf(p.schema); at != 0 && f.fits(at, p.schema) {
				name, _ := jsontext.AppendQuote(nil, p.name) // it mends a lone surrogate
				p.fallback = &fallback{member: slices.Concat(name, []byte(":"), f.value.data), depth: f.value.depth}
				holders = append(holders, n)
			}
		}
	}
	for n := range c.reaching(holders) {
		n.leadsToDefaults = true
	}
	for _, n := range c.nodes {
		if n.leadsToDefaults && n.logic != nil && f.value.steps < f.value.maxSteps {
			f.compareParts(alwaysApplied(nil, 0, n, maxApplied))
		}
	}
}

func defaultOf(property *node) int {
	if property != nil {
		for _, part := range alwaysApplied(nil, 0, property, maxIndexed) {
			if part.fallback != 0 {
				return part.fallback
			}
		}
	}
	return 0
}

// compareParts holds each default to what the other schemas of the same object say of its property.
func (f *defaultFinder) compareParts(parts []*node) {
	parts = slices.DeleteFunc(parts, func(part *node) bool { return part.object == nil })
	for _, part := range parts {
		for i := 0; i < len(part.object.properties) && len(parts) > 1; i++ {
			p := &part.object.properties[i]
			f.value.steps += len(parts)
			for _, other := range parts {
				if declared := other.declared(p.name); p.fallback != nil && other != part && declared != nil && !f.fits(defaultOf(p.schema), declared) {
					p.fallback = nil
				}
			}
		}
	}
}

// fits checks a default as it would be as an argument, and leaves its text in f.value.
func (f *defaultFinder) fits(at int, n *node) bool {
	v := f.value
	refused := &problem{reason: tooMuchWork}
	if v.steps += 16 + len(f.raw(at)); v.steps < v.maxSteps {
		refused = v.load(f.written.compact(at), reading{doubles: f.doubles})
	}
	if refused == nil {
		v.report = report{onlyFirst: true, schema: f.schema}
		if refused, _ = v.guard(func() { v.check(n, 0) }); len(v.problems) > 0 {
			refused = &v.problems[0]
		}
	}
	if refused != nil && !f.faulted[at] {
		f.faulted[at] = true
		f.fault(BadDefault, at, v.describe(*refused, 0))
	}
	return refused == nil
}

// filler adds missing members to a text that has passed its check. All else stays byte for byte.
type filler struct {
	*checker
	editor
	// applied is a stack of lists: the schemas of each value on the way to the current one.
	applied []*node
}

func (c *checker) fill(root *node) []byte {
	f := filler{checker: c, editor: editor{source: c.data}, applied: make([]*node, 0, 16)}
	f.push(0, root)
	f.visit(0, 0, 1)
	return f.result()
}

// push adds the schemas that hold wherever n does. A default under anyOf or if would be a guess.
func (f *filler) push(from int, n *node) {
	if n != nil && n.leadsToDefaults {
		f.applied = alwaysApplied(f.applied, from, n, maxApplied)
		f.spend((len(f.applied) - from) * (len(f.applied) - from) / 8)
	}
}

// visit fills a value whose schemas are applied[from:], and pops those.
func (f *filler) visit(at, from, depth int) {
	to := len(f.applied)
	switch {
	case from == to:
	case f.kind(at) == kindArray:
		for position, item := range f.items(at) {
			f.spend(to - from)
			if f.kind(item)&kindContainer == 0 {
				continue
			}
			for _, n := range f.applied[from:to] {
				if n.array != nil {
					f.push(to, n.array.item(position))
				}
			}
			f.visit(item, to, depth+1)
		}
	case f.kind(at) == kindObject:
		for _, name := range f.members(at) {
			f.spend(to - from)
			if f.kind(name+1)&kindContainer == 0 {
				continue
			}
			for _, n := range f.applied[from:to] {
				if n.object != nil {
					f.eachMemberSchema(n.object, name, func(schema *node) { f.push(to, schema) })
				}
			}
			f.visit(name+1, to, depth+1)
		}
		f.addMissing(f.applied[from:to], at, depth)
	}
	f.applied = f.applied[:from]
}

// eachMemberSchema visits the schemas that an object's rules have for one member.
func (c *checker) eachMemberSchema(r *objectRules, name int, visit func(*node)) {
	text, known := c.text(name), false
	c.spend(1 + len(text)/bytesPerStep)
	if index := r.find(text, 0); index != absent && r.properties[index].schema != nil {
		visit(r.properties[index].schema)
		known = true
	}
	for _, p := range r.patterns {
		if c.matches(p.pattern, name) {
			visit(p.schema)
			known = true
		}
	}
	if !known && r.additional != nil {
		visit(r.additional)
	}
}

func (f *filler) addMissing(schemas []*node, at, depth int) {
	end, isEmpty := f.start(f.closer(at)), f.count(at) == 0
	var added map[string]bool
	for _, n := range schemas {
		if n.object == nil {
			continue
		}
		present := f.present(n.object, at)
		f.spend(len(n.object.properties))
		for i, p := range n.object.properties {
			if p.fallback == nil || present.has(i) || added[p.name] {
				continue
			}
			if !isEmpty {
				f.replace(end, end, []byte(","))
			}
			f.replace(end, end, p.fallback.member)
			isEmpty = false
			switch {
			case f.size() > pluginsdk.MaxValueSize:
				panic(refusal{reason: "with its defaults, " + pluginsdk.ErrValueTooLarge.Error()})
			case depth+p.fallback.depth > pluginsdk.MaxValueDepth:
				panic(refusal{reason: "with its defaults, " + pluginsdk.ErrValueTooDeep.Error()})
			case len(schemas) > 1 && added == nil:
				added = map[string]bool{p.name: true}
			case len(schemas) > 1:
				added[p.name] = true
			}
		}
	}
}

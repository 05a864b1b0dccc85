package schema

import (
	"bytes"
	"slices"
)

// maxRepairRounds allows for a string in a string: what one round reads may need repairs too.
const maxRepairRounds = 4

// clause is schemas of which a value must pass one. A value's rules are clauses that all hold.
type clause []*node

// repairer mends the slips that models make. It changes only values that fail as they are, and its result is checked again.
type repairer struct {
	*checker
	editor
	inner scanner
	how   reading
}

// repair returns the mended text, or nil if there is nothing to mend.
func (c *checker) repair(root *node, how reading) []byte {
	r := repairer{checker: c, editor: editor{source: c.data}, how: how, inner: scanner{payer: c}}
	c.branching++
	if c.kind(0) == kindString {
		r.readString(0, kindObject)
	} else {
		r.visit([]clause{{root}}, 0)
	}
	c.endBranching()
	if !r.changed() {
		return nil
	}
	return r.result()
}

func (r *repairer) allPass(rules []clause, at int) bool {
	return !slices.ContainsFunc(rules, func(alternatives clause) bool {
		return !slices.ContainsFunc(alternatives, func(n *node) bool { return r.passes(n, at, nil) })
	})
}

func (r *repairer) visit(rules []clause, at int) {
	kind := r.kind(at)
	r.spend(4)
	if kind&(kindString|kindContainer) == 0 || r.allPass(rules, at) {
		return
	}
	if kind == kindString {
		allowed := anyKind
		for _, alternatives := range rules {
			allowed &= possibleIn(alternatives)
		}
		// Where any type would do, reading the string would only dodge a rule for strings.
		if allowed != anyKind {
			r.readString(at, allowed)
		}
		return
	}
	var flat []clause
	for _, alternatives := range rules {
		flat = r.flatten(flat, alternatives, at)
	}
	if kind == kindObject {
		r.visitMembers(flat, at)
		return
	}
	for position, item := range r.items(at) {
		r.spend(1)
		if r.kind(item)&(kindString|kindContainer) == 0 {
			continue
		}
		r.visit(r.project(flat, func(n *node, visit func(*node)) {
			if n.array != nil && n.array.item(position) != nil {
				visit(n.array.item(position))
			}
		}), item)
	}
}

// readString puts the JSON that a string holds in its place, if that is of an allowed kind.
func (r *repairer) readString(at int, allowed kinds) {
	text := bytes.Trim(r.text(at), whiteSpace)
	r.spend(len(text))
	if len(text) == 0 || !bytes.ContainsAny(text[:1], "{[tf-0123456789") {
		return
	}
	r.spend(128)
	if allowed&kindNumber != 0 {
		allowed |= kindNumber // so that "2.5" is told that it must be an integer
	}
	if r.inner.scan(text, r.how) == nil && r.inner.kind(0)&allowed&^(kindString|kindNull) != 0 {
		r.replace(r.start(at), r.end(at), text)
	}
}

// flatten adds a clause and all that it brings along for this value, with each choice cut down to the branches that can be meant.
func (r *repairer) flatten(flat []clause, alternatives clause, at int) []clause {
	r.spend(32 + len(flat) + len(alternatives))
	alternatives = slices.DeleteFunc(slices.Clone(alternatives), func(n *node) bool { return n.possible&r.kind(at) == 0 })
	if len(alternatives) == 0 || len(flat) >= maxApplied || slices.ContainsFunc(flat, func(known clause) bool { return slices.Equal(known, alternatives) }) {
		return flat
	}
	if len(alternatives) > 1 {
		// Whatever any of them brings along may be meant.
		var meant clause
		known := map[*node]bool{}
		for _, n := range alternatives {
			for _, part := range slices.Concat(r.flatten(nil, clause{n}, at)...) {
				r.spend(8)
				if !known[part] {
					known[part], meant = true, append(meant, part)
				}
			}
		}
		return append(flat, meant)
	}
	flat = append(flat, alternatives)
	logic := alternatives[0].logic
	if logic == nil {
		return flat
	}
	if r.nesting++; r.nesting > maxNesting {
		panic(refusal{reason: tooMuchWork})
	}
	for _, part := range logic.all {
		flat = r.flatten(flat, clause{part}, at)
	}
	for _, ch := range logic.choices {
		candidates := r.candidates(ch, at)
		if len(candidates) == 0 {
			candidates = ch.branches // the tag itself may be the slip
		}
		flat = r.flatten(flat, candidates, at)
	}
	if logic.condition != nil {
		if consequence := r.consequence(logic, at, nil); consequence != nil {
			flat = r.flatten(flat, clause{consequence}, at)
		}
	}
	r.nesting--
	return flat
}

// project turns a container's rules into those of one child. Alternatives that say nothing of the child have no part in them.
func (r *repairer) project(flat []clause, schemasOf func(n *node, visit func(*node))) (rules []clause) {
	for _, alternatives := range flat {
		var either clause
		for _, n := range alternatives {
			r.spend(4)
			schemasOf(n, func(child *node) {
				if len(alternatives) == 1 {
					rules = append(rules, clause{child})
				} else {
					either = append(either, child)
				}
			})
		}
		if either != nil {
			rules = append(rules, either)
		}
	}
	return rules
}

func (r *repairer) visitMembers(flat []clause, at int) {
	anyKept, previous := false, absent
	for _, name := range r.members(at) {
		value := name + 1
		rules := r.project(flat, func(n *node, visit func(*node)) {
			if n.object != nil {
				r.eachMemberSchema(n.object, name, visit)
			}
		})
		switch after := r.next(value); {
		case r.kind(value) != kindNull || !isOptional(flat, string(r.text(name))) || r.allPass(rules, value):
			r.visit(rules, value)
			anyKept = true
		case anyKept:
			r.replace(r.end(previous), r.end(value), nil)
		default:
			r.replace(r.start(name), r.start(after), nil)
		}
		previous = value
	}
}

// isOptional reports whether some schema declares a property, and there is a way to leave it out.
func isOptional(flat []clause, name string) bool {
	declared := false
	for _, alternatives := range flat {
		required := true
		for _, n := range alternatives {
			declared = declared || n.declared(name) != nil
			required = required && n.requires(name)
		}
		if required {
			return false
		}
	}
	return declared
}

func (n *node) requires(name string) bool {
	if n.object == nil {
		return false
	}
	index, found := n.object.byName[name]
	return found && n.object.properties[index].required
}

package schema

import (
	"fmt"
	"slices"
)

// marks has a bit for each item or member that some keyword has evaluated. It is nil where nothing asks.
type marks []uint64

func (c *checker) newMarks(count int) marks {
	c.spend(4 + count/256)
	return make(marks, count/64+1)
}

func (m marks) has(position int) bool { return m[position/64]>>(position%64)&1 != 0 }

func (m marks) set(position int) {
	if m != nil {
		m[uint(position)/64] |= 1 << (uint(position) % 64)
	}
}

func (m marks) add(more marks) {
	for i := range m {
		m[i] |= more[i]
	}
}

// check applies a schema to a value. Unless the checker is quiet, it reports each problem and goes on.
func (c *checker) check(n *node, at int) bool {
	return !n.hasRules && n.types&kinds(c.tokens[at].head) != 0 || c.apply(n, at, nil)
}

// passes is a check that reports nothing. It marks what was evaluated only if the value passes.
func (c *checker) passes(n *node, at int, seen marks) bool {
	var own marks
	if seen != nil {
		own = c.newMarks(c.count(at))
	}
	wasQuiet := c.quiet
	c.quiet = true
	ok := c.apply(n, at, own)
	if c.quiet = wasQuiet; ok {
		seen.add(own)
	}
	return ok
}

func (c *checker) apply(n *node, at int, seen marks) bool {
	c.spend(1)
	if kind := c.kind(at); n.types&kind == 0 {
		return c.fail(at, func() string {
			if n.sets != nil && n.sets[0].kinds&kind == 0 {
				return c.notAmong(n.sets[:1], 0, at)
			}
			return c.wrongKind(n.types, at)
		})
	}
	if !n.remembered || c.branching == 0 || seen != nil {
		return c.applyRules(n, at, seen)
	}
	key := application{n, c.scope, at}
	if ok, known := c.verdicts[key]; known && (ok || c.quiet) {
		return ok
	}
	began := c.unsaved()
	ok := c.applyRules(n, at, nil)
	if c.worthSaving(began) {
		c.verdicts[key] = ok
	}
	return ok
}

func (c *checker) applyRules(n *node, at int, seen marks) bool {
	for _, set := range n.sets {
		if !c.isIn(set, at) {
			return c.fail(at, func() string { return c.notAmong([]*valueSet{set}, 0, at) })
		}
	}
	if c.nesting++; c.nesting > maxNesting {
		panic(refusal{reason: tooMuchWork})
	}
	outerScope := c.scope
	if n.resource != nil {
		c.enter(n.resource)
	}
	var ok bool
	if n.logic == nil && !n.remembered && seen == nil {
		ok = c.checkOwn(n, at, nil)
	} else {
		ok = c.checkWithLogic(n, at, seen)
	}
	c.scope = outerScope
	c.nesting--
	return ok
}

// checkOwn applies the rules for the value's own type.
func (c *checker) checkOwn(n *node, at int, seen marks) bool {
	switch c.kind(at) {
	case kindObject:
		return n.object == nil || c.checkObject(n.object, at, seen)
	case kindArray:
		return n.array == nil || c.checkArray(n.array, at, seen)
	case kindString:
		return n.string == nil || c.checkString(n.string, at)
	case kindInteger, kindFraction:
		return n.number == nil || c.checkNumber(n.number, at)
	}
	return true
}

func (c *checker) checkWithLogic(n *node, at int, seen marks) bool {
	var unevaluated *node
	switch kind := c.kind(at); {
	case kind == kindObject && n.object != nil:
		unevaluated = n.object.unevaluated
	case kind == kindArray && n.array != nil:
		unevaluated = n.array.unevaluated
	}
	own := seen
	if unevaluated != nil {
		own = c.newMarks(c.count(at))
	}
	branches := n.logic != nil && (n.object != nil || n.array != nil || !n.logic.isOneReference())
	if branches {
		c.branching++
	}
	ok := c.checkOwn(n, at, own)
	if n.logic != nil && (ok || !c.quiet) {
		ok = c.checkLogic(n.logic, at, own) && ok
	}
	if unevaluated != nil && ok {
		ok = c.checkUnevaluated(unevaluated, at, own)
		seen.add(own)
	}
	if branches {
		c.endBranching()
	}
	return ok
}

func (c *checker) endBranching() {
	if c.branching--; c.branching == 0 {
		c.verdicts = nil
	}
}

func (r *logicRules) isOneReference() bool {
	return len(r.all) == 1 && r.dynamic == nil && r.choices == nil && r.not == nil && r.condition == nil
}

func (c *checker) checkLogic(r *logicRules, at int, seen marks) bool {
	ok := true
	for _, part := range r.all {
		if ok = c.apply(part, at, seen) && ok; !ok && c.quiet {
			return false
		}
	}
	if r.dynamic != nil {
		ok = c.apply(c.follow(r.dynamic), at, seen) && ok
	}
	for _, choice := range r.choices {
		if ok = c.checkChoice(choice, at, seen) && ok; !ok && c.quiet {
			return false
		}
	}
	if r.not != nil && c.passes(r.not, at, nil) {
		ok = c.fail(at, func() string { return "must not match " + c.sourceOf(r.not) })
	}
	if r.condition != nil && (ok || !c.quiet) {
		if consequence := c.consequence(r, at, seen); consequence != nil {
			ok = c.apply(consequence, at, seen) && ok
		}
	}
	return ok
}

func (c *checker) consequence(r *logicRules, at int, seen marks) *node {
	if c.passes(r.condition, at, seen) {
		return r.then
	}
	return r.otherwise
}

func (c *checker) checkUnevaluated(n *node, at int, seen marks) bool {
	ok, children, offset := true, c.items(at), 0
	if c.kind(at) == kindObject {
		children, offset = c.members(at), 1
	}
	c.spend(c.count(at))
	for position, child := range children {
		switch {
		case seen.has(position):
		case n.types == 0 && offset == 1:
			ok = c.fail(child, func() string { return "is not an allowed property" })
		default:
			ok = c.check(n, child+offset) && ok
		}
		if seen.set(position); !ok && c.quiet {
			break
		}
	}
	return ok
}

func (c *checker) checkNumber(r *numberRules, at int) bool {
	var buffer [32]byte
	literal := c.raw(at)
	number, ok := parseDecimal(literal, buffer[:0]), true
	c.spend(2 + len(literal)/4)
	for _, b := range r.bounds {
		if side := number.compare(b.limit); side != b.side && (side != 0 || b.exclusive) {
			ok = c.fail(at, b.String)
		}
	}
	if r.multipleOf != nil {
		digits := len(number.digits) + 4*len(r.multipleOf.digits)
		if c.spend(digits + digits*digits/512); !number.isMultipleOf(*r.multipleOf) {
			ok = c.fail(at, func() string { return "must be a multiple of " + r.multipleOf.String() })
		}
	}
	return ok
}

func (c *checker) checkString(r *stringRules, at int) bool {
	size := c.end(at) - c.start(at)
	if c.tokens[at].head&(hasEscapes|notASCII) != 0 {
		c.spend(size / 2)
	}
	// A text of the wrong length is not matched as well: maxLength is how an author keeps a pattern cheap.
	if r.length != (limits{0, unlimited}) && !c.checkCount(r.length, c.length(at), at, "character", "characters") {
		return false
	}
	if r.pattern != nil && !c.matches(r.pattern, at) {
		return c.fail(at, func() string { return "must match the pattern " + r.pattern.source })
	}
	if r.format != nil {
		if c.spend(32 + 4*size); !r.format.accepts(string(c.text(at))) {
			return c.fail(at, func() string { return "must be " + r.format.description })
		}
	}
	return true
}

func (c *checker) checkCount(l limits, count, at int, one, many string) bool {
	return l.least <= count && count <= l.most || c.wrongCount(l, count, at, one, many)
}

func (c *checker) checkArray(r *arrayRules, at int, seen marks) bool {
	ok := c.checkCount(r.length, c.count(at), at, "item", "items")
	if r.contains != nil {
		c.branching++
		defer c.endBranching()
	}
	for position, item := range c.items(at) {
		n := r.item(position)
		if n == nil || !ok && c.quiet {
			break
		}
		c.spend(1)
		seen.set(position)
		ok = c.check(n, item) && ok
	}
	if r.contains != nil && (ok || !c.quiet) {
		ok = c.checkContains(r, at, seen) && ok
	}
	if r.unique && c.count(at) > 1 && (ok || !c.quiet) {
		ok = c.checkUnique(at) && ok
	}
	return ok
}

func (c *checker) checkContains(r *arrayRules, at int, seen marks) bool {
	matches := 0
	for position, item := range c.items(at) {
		if matches >= r.matches.least && r.matches.most == unlimited && seen == nil {
			break
		}
		if c.passes(r.contains, item, nil) {
			seen.set(position)
			matches++
		}
	}
	if r.matches.least <= matches && matches <= r.matches.most {
		return true
	}
	return c.fail(at, func() string {
		return r.matches.demand(matches, "item that matches", "items that match") + " " + c.sourceOf(r.contains)
	})
}

func (c *checker) checkUnique(at int) bool {
	c.keys = slices.Grow(c.keys[:0], c.count(at))
	for _, item := range c.items(at) {
		c.keys = append(c.keys, keyOf(c.hash(item), item))
	}
	c.spend(8 * len(c.keys))
	original, repeat := firstRepeat(c.keys, func(a, b int) bool { return equal(&c.document, a, &c.document, b) })
	if repeat == absent {
		return true
	}
	c.spend((c.end(at) - c.start(at)) / 2) // for the comparisons
	return c.fail(repeat, func() string {
		path := c.path(original)
		return fmt.Sprintf("repeats item %s, and the items must all differ", path[len(path)-1].text)
	})
}

func (c *checker) checkObject(r *objectRules, at int, seen marks) bool {
	ok := c.checkCount(r.size, c.count(at), at, "property", "properties")
	if r.patterns != nil || r.dependencies != nil {
		c.branching++
		defer c.endBranching()
	}
	required, index := 0, absent
	for position, name, end := 0, at+1, c.closer(at); name < end; position, name = position+1, c.next(name+1) {
		if !ok && c.quiet {
			return false
		}
		text := c.text(name)
		c.spend(1 + len(text)/bytesPerStep)
		var declared *node
		if index = r.find(text, index+1); index != absent {
			p := &r.properties[index]
			if declared = p.schema; p.required {
				required++
			}
		}
		if declared != nil {
			seen.set(position)
			ok = c.check(declared, name+1) && ok
		}
		if declared == nil || r.patterns != nil || r.names != nil {
			ok = c.checkByName(r, name, declared != nil, position, seen) && ok
		}
	}
	if required < len(r.required) {
		ok = !c.quiet && c.checkPresent(r, r.required, c.present(r, at), at, absent)
	}
	if r.dependencies != nil && (ok || !c.quiet) {
		ok = c.checkDependencies(r, at, seen) && ok
	}
	return ok
}

// checkByName applies the rules that choose members by the form of their names.
func (c *checker) checkByName(r *objectRules, name int, known bool, position int, seen marks) bool {
	ok := true
	if r.names != nil && !c.passes(r.names, name, nil) {
		ok = c.fail(name, func() string { return "is not an allowed property name: it " + c.firstProblem(r.names, name).reason })
	}
	for _, p := range r.patterns {
		if c.matches(p.pattern, name) {
			seen.set(position)
			known, ok = true, c.check(p.schema, name+1) && ok
		}
	}
	if known || r.additional == nil {
		return ok
	}
	if seen.set(position); r.additional.types == 0 {
		return c.fail(name, func() string { return c.unknownProperty(r, name) })
	}
	return c.check(r.additional, name+1) && ok
}

// present marks which of the rules' properties an object has.
func (c *checker) present(r *objectRules, at int) marks {
	present, index := c.newMarks(len(r.properties)), absent
	for _, name := range c.members(at) {
		text := c.text(name)
		c.spend(1 + len(text)/bytesPerStep)
		if index = r.find(text, index+1); index != absent {
			present.set(index)
		}
	}
	return present
}

// checkPresent demands properties. cause is the one that needs them, or absent.
func (c *checker) checkPresent(r *objectRules, required []int, present marks, at, cause int) bool {
	ok := true
	c.spend(len(required))
	for _, index := range required {
		if present.has(index) {
			continue
		}
		if ok = false; c.wantsReason() {
			reason := "is required, but missing"
			if cause != absent {
				reason = fmt.Sprintf("is required when %q is given", r.properties[cause].name)
			}
			c.add(problem{at: at, missing: &r.properties[index].name, reason: reason})
		}
	}
	return ok
}

func (c *checker) checkDependencies(r *objectRules, at int, seen marks) bool {
	ok, present := true, c.present(r, at)
	c.spend(len(r.dependencies))
	for _, d := range r.dependencies {
		if !present.has(d.property) || !ok && c.quiet {
			continue
		}
		ok = c.checkPresent(r, d.required, present, at, d.property) && ok
		if d.schema != nil {
			ok = c.apply(d.schema, at, seen) && ok
		}
	}
	return ok
}

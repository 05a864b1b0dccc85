package schema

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
	c.quiet = wasQuiet
	if ok {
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
		seen.set(position)
		if !ok && c.quiet {
			break
		}
	}
	return ok
}

func (c *checker) checkCount(l limits, count, at int, one, many string) bool {
	return l.least <= count && count <= l.most || c.wrongCount(l, count, at, one, many)
}

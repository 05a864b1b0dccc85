package schema

import "fmt"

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
			declared = p.schema
			if p.required {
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
	seen.set(position)
	if r.additional.types == 0 {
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
		ok = false
		if c.wantsReason() {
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

package schema

import (
	"fmt"
	"slices"
)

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

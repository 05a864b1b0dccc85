package schema

import (
	"fmt"
	"slices"
	"strings"
)

// choice is an anyOf or a oneOf.
type choice struct {
	branches   []*node
	exactlyOne bool

	// Most choices go by a constant: the value itself, or else its member named tag.
	// Those of its branches are found by the constant's hash, and only the others are all tried.
	tag       *string
	byHash    map[uint64][]*node
	constants []*valueSet
	others    []*node
}

const (
	// maxIndexed is the largest enum that a branch is indexed by, and the most schemas searched for one.
	maxIndexed = 16
	// maxExplained is the most branches that one problem speaks of.
	maxExplained = 4
)

// constantsOf finds an enum or const that a value must be in, or nil.
func constantsOf(n *node) *valueSet {
	for _, part := range alwaysApplied(nil, 0, n, maxIndexed) {
		if len(part.sets) > 0 && len(part.sets[0].values) <= maxIndexed {
			return part.sets[0]
		}
	}
	return nil
}

func tagOf(n *node, name string) *valueSet {
	for _, part := range alwaysApplied(nil, 0, n, maxIndexed) {
		if declared := part.declared(name); declared != nil {
			if set := constantsOf(declared); set != nil {
				return set
			}
		}
	}
	return nil
}

// index takes the constant that tells the most branches apart.
func (ch *choice) index() {
	best := 1
	try := func(tag *string, constants func(*node) *valueSet) {
		indexed := choice{branches: ch.branches, exactlyOne: ch.exactlyOne, tag: tag, byHash: map[uint64][]*node{}}
		apart := 0
		for _, branch := range ch.branches {
			set := constants(branch)
			if set == nil {
				indexed.others = append(indexed.others, branch)
				continue
			}
			known := len(indexed.byHash)
			indexed.constants = append(indexed.constants, set)
			for _, hash := range set.hashes {
				indexed.byHash[hash] = append(indexed.byHash[hash], branch)
			}
			apart += min(len(indexed.byHash)-known, 1)
		}
		if apart > best {
			*ch, best = indexed, apart
		}
	}
	try(nil, constantsOf)
	for _, name := range ch.possibleTags() {
		try(&name, func(branch *node) *valueSet { return tagOf(branch, name) })
	}
}

// possibleTags are a few names of properties with constants, from the first branch that has any.
func (ch *choice) possibleTags() (names []string) {
	const mostNames, mostSearched = 4, 32
	for _, branch := range ch.branches[:min(len(ch.branches), mostNames)] {
		for _, part := range alwaysApplied(nil, 0, branch, mostNames) {
			if part.object == nil {
				continue
			}
			for _, p := range part.object.properties[:min(len(part.object.properties), mostSearched)] {
				if len(names) < mostNames && p.schema != nil && constantsOf(p.schema) != nil {
					names = append(names, p.name)
				}
			}
		}
		if names != nil {
			break
		}
	}
	return names
}

// narrow gives the branches that the value's constant leaves, in two lists, and the constant's token, or absent.
func (c *checker) narrow(ch *choice, at int) (lists [2][]*node, constant int) {
	switch {
	case ch.byHash == nil || ch.tag != nil && c.kind(at) != kindObject:
		constant = absent
	case ch.tag == nil:
		constant = at
	default:
		constant = c.lookUp(at, *ch.tag)
	}
	if constant == absent {
		return [2][]*node{ch.branches}, absent
	}
	return [2][]*node{ch.byHash[c.hash(constant)], ch.others}, constant
}

// lookUp returns the value that an object has under a name, or absent.
func (c *checker) lookUp(object int, name string) int {
	for _, at := range c.members(object) {
		text := c.text(at)
		c.spend(1 + len(text)/bytesPerStep)
		if string(text) == name {
			return at + 1
		}
	}
	return absent
}

// candidates are the branches that a value can be meant for, by its type and its constant.
func (c *checker) candidates(ch *choice, at int) []*node {
	lists, _ := c.narrow(ch, at)
	c.spend(4 + len(lists[0]) + len(lists[1]))
	return slices.DeleteFunc(slices.Concat(lists[:]...), func(n *node) bool { return n.possible&c.kind(at) == 0 })
}

func (c *checker) checkChoice(ch *choice, at int, seen marks) bool {
	lists, constant := c.narrow(ch, at)
	var first *node
	for _, list := range lists {
		for _, branch := range list {
			c.spend(1)
			if branch.possible&c.kind(at) == 0 || !c.passes(branch, at, seen) {
				continue
			}
			if first != nil && ch.exactlyOne {
				return c.fail(at, func() string {
					return fmt.Sprintf("must match only one of its alternatives, but matches both %s and %s", c.sourceOf(first), c.sourceOf(branch))
				})
			}
			first = branch
			if !ch.exactlyOne && seen == nil {
				return true
			}
		}
	}
	if first == nil && !c.quiet {
		c.explainChoice(ch, at, constant)
	}
	return first != nil
}

// explainChoice speaks of the branch that was meant, where that shows. The other branches' complaints would mislead.
func (c *checker) explainChoice(ch *choice, at, constant int) {
	candidates := c.candidates(ch, at)
	switch {
	case len(candidates) == 1, len(candidates) > 1 && c.onlyFirst:
		c.apply(candidates[0], at, nil)
	case len(candidates) > 1:
		if c.wantsReason() {
			c.add(c.alternatives(candidates, at))
		}
	case constant == at:
		c.fail(at, func() string { return c.notAmong(ch.constants, possibleIn(ch.others), at) })
	case constant != absent && possibleIn(ch.branches)&kindObject != 0:
		c.fail(constant, func() string { return c.notAmong(ch.constants, 0, constant) })
	default:
		c.fail(at, func() string { return c.wrongKind(possibleIn(ch.branches), at) })
	}
}

func possibleIn(branches []*node) (possible kinds) {
	for _, branch := range branches {
		possible |= branch.possible
	}
	return possible
}

// alternatives gives each branch's first problem, of which mending any one may do.
func (c *checker) alternatives(branches []*node, at int) problem {
	var first problem
	var reasons []string
	for _, branch := range branches[:min(len(branches), maxExplained)] {
		first = c.firstProblem(branch, at)
		if reason := c.describe(first, at); !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	if len(reasons) == 1 {
		return first
	}
	if more := len(branches) - maxExplained; more > 0 {
		reasons = append(reasons, fmt.Sprint(more, " more"))
	}
	return problem{at: at, reason: "must fit one of its alternatives: (" + strings.Join(reasons, ") or (") + ")"}
}

package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/internal/suggest"
)

const (
	maxProblems = 12
	maxOmitted  = 1000
	// maxListed is the room for a list of values or names in a reason.
	maxListed = 400
)

// InvalidError lists what is wrong with a call's arguments, or with its result.
type InvalidError struct {
	// Problems are each "<dotted path or root>: <reason>". There are at most 12, and Omitted counts up to 1,000 more.
	Problems []string
	Omitted  int

	ofResult bool
}

func (e *InvalidError) Error() string {
	if e.ofResult {
		return "invalid result: " + strings.Join(e.Problems, "; ")
	}
	return "invalid arguments: " + strings.Join(e.Problems, "; ")
}

// problem is at a token, or at a member that the object there lacks.
type problem struct {
	at      int
	missing *string
	reason  string
}

// report collects problems.
type report struct {
	// quiet is set where only the verdict is wanted, so the first failure ends the work.
	quiet     bool
	onlyFirst bool
	problems  []problem
	omitted   int
	// repeats counts problems that two schemas both found.
	repeats int
	// schema is the document that the nodes come from.
	schema *document
}

// fail notes a problem, and returns false. The reason is put into words only if it will be read.
func (c *checker) fail(at int, reason func() string) bool {
	if c.wantsReason() {
		c.add(problem{at: at, reason: reason()})
	}
	return false
}

// wantsReason is asked once for each problem, and counts those that there is no room for.
func (r *report) wantsReason() bool {
	if !r.quiet && len(r.problems) == maxProblems {
		r.omitted++
		r.quiet = r.omitted == maxOmitted
		return false
	}
	return !r.quiet
}

func (r *report) add(p problem) {
	if slices.ContainsFunc(r.problems, func(known problem) bool {
		return known.at == p.at && known.reason == p.reason && (known.missing == p.missing || *known.missing == *p.missing)
	}) {
		r.repeats++
	} else {
		r.problems = append(r.problems, p)
	}
	r.quiet = r.onlyFirst || r.repeats >= 4*maxProblems
}

// firstProblem is for a value that is known to fail.
func (c *checker) firstProblem(n *node, at int) problem {
	outer := c.report
	defer func() { c.report = outer }()
	c.report = report{onlyFirst: true, schema: outer.schema}
	c.apply(n, at, nil)
	return c.problems[0]
}

func (c *checker) pathOf(p problem) []step {
	path := c.path(p.at)
	if p.missing != nil {
		path = append(path, step{text: *p.missing})
	}
	return path
}

func dotted(path []step) string {
	texts := make([]string, len(path))
	for i, s := range path {
		texts[i] = plaintext.Cut(s.text, 100)
	}
	return plaintext.Cut(strings.Join(texts, "."), 200)
}

func (c *checker) invalid(problems ...problem) *InvalidError {
	invalid := &InvalidError{Omitted: c.omitted}
	for _, p := range problems {
		place := "root"
		if path := c.pathOf(p); len(path) > 0 {
			place = dotted(path)
		}
		invalid.Problems = append(invalid.Problems, strings.ToValidUTF8(place+": "+plaintext.Cut(p.reason, maxListed+200), "\uFFFD"))
	}
	return invalid
}

// describe says what a problem of a value is, where the reader knows which value is meant.
func (c *checker) describe(p problem, within int) string {
	if below := c.pathOf(p)[len(c.path(within)):]; len(below) > 0 {
		return dotted(below) + " " + p.reason
	}
	return p.reason
}

func (k kinds) names() (names []string) {
	for _, kind := range []struct {
		kinds
		name string
	}{
		{kindObject, "an object"}, {kindArray, "an array"}, {kindString, "a string"}, {kindNumber, "a number"},
		{kindInteger, "an integer"}, {kindFraction, "a number"}, {kindBoolean, "a boolean"}, {kindNull, "null"},
	} {
		if k&kind.kinds == kind.kinds {
			names, k = append(names, kind.name), k&^kind.kinds
		}
	}
	return names
}

func (c *checker) wrongKind(allowed kinds, at int) string {
	if allowed == 0 {
		return "is not allowed"
	}
	given := c.kind(at).names()[0]
	switch {
	case c.kind(at) == kindFraction && allowed&kindInteger != 0:
		given = plaintext.Cut(string(c.raw(at)), 40)
	case c.kind(at) == kindInteger:
		given = "a number"
	}
	return fmt.Sprintf("must be %s, not %s", strings.Join(allowed.names(), " or "), given)
}

// shown is a value of the schema, on one line.
func (d *document) shown(at int) string {
	if d.kind(at)&kindNumber != 0 {
		return parseDecimal(d.raw(at), nil).String()
	}
	return string(d.compact(at))
}

func (d *document) compact(at int) []byte {
	text := jsontext.Value(slices.Clone(d.raw(at)))
	_ = text.Compact(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) // it was scanned
	return text
}

func (c *checker) sourceOf(n *node) string { return plaintext.Cut(c.schema.shown(n.at), 160) }

// listed joins as many of count texts as there is room for.
func listed(count int, text func(i int) string) string {
	var list strings.Builder
	for i := range count {
		next := plaintext.Cut(text(i), maxListed)
		if i > 0 && list.Len()+len(next) > maxListed {
			fmt.Fprintf(&list, " and %d more", count-i)
			break
		}
		if i > 0 {
			list.WriteString(", ")
		}
		list.WriteString(next)
	}
	return list.String()
}

// hint is "; did you mean …?" for a string that is close to one of the names.
func (c *checker) hint(at int, names []string) string {
	const longestWord, mostNames = 64, 5000
	if c.kind(at) != kindString || len(c.raw(at)) > longestWord {
		return ""
	}
	if hint := suggest.DidYouMean(string(c.text(at)), names[:min(len(names), mostNames)]); hint != "" {
		return "; " + hint
	}
	return ""
}

// notAmong names the allowed values, and the types that would do as well.
func (c *checker) notAmong(sets []*valueSet, others kinds, at int) string {
	var values []int
	var words []string
	source, known := c.schema, map[uint64]bool{}
	for _, set := range sets {
		c.spend(8 * len(set.values))
		for i, value := range set.values {
			if known[set.hashes[i]] {
				continue
			}
			source, values, known[set.hashes[i]] = set.source, append(values, value), true
			if source.kind(value) == kindString {
				words = append(words, string(source.text(value)))
			}
		}
	}
	if len(values) == 0 {
		return c.wrongKind(others, at)
	}
	reason, hint := "must be ", ""
	if len(values) > 1 {
		reason, hint = "must be one of ", c.hint(at, words)
	}
	reason += listed(len(values), func(i int) string { return source.shown(values[i]) })
	for _, name := range others.names() {
		reason += ", or " + name
	}
	return reason + hint
}

func (c *checker) unknownProperty(r *objectRules, name int) string {
	var names []string
	c.spend(8 * len(r.properties))
	for _, p := range r.properties {
		if p.schema != nil && p.schema.types != 0 {
			names = append(names, p.name)
		}
	}
	reason := "is not an allowed property"
	if hint := c.hint(name, names); hint != "" || names == nil || r.patterns != nil {
		return reason + hint
	}
	return reason + "; the properties are " + listed(len(names), func(i int) string { return strconv.Quote(names[i]) })
}

func (b bound) String() string {
	switch {
	case b.side > 0 && b.exclusive:
		return "must be greater than " + b.limit.String()
	case b.side > 0:
		return "must be at least " + b.limit.String()
	case b.exclusive:
		return "must be less than " + b.limit.String()
	}
	return "must be at most " + b.limit.String()
}

// demand names the limit that a count breaks.
func (l limits) demand(count int, one, many string) string {
	how, limit := "at most", l.most
	switch {
	case l.least == l.most:
		how = "exactly"
	case count < l.least:
		how, limit = "at least", l.least
	}
	if limit == 1 {
		many = one
	}
	return fmt.Sprintf("must have %s %d %s", how, limit, many)
}

func (c *checker) wrongCount(l limits, count, at int, one, many string) bool {
	return c.fail(at, func() string { return fmt.Sprintf("%s, not %d", l.demand(count, one, many), count) })
}

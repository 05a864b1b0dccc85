package schema

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

//go:embed keywords.json
var keywordsJSON []byte

// keywordSchemas are compiled on first use. As values of sync.OnceValue they would be an initialization cycle.
var keywordSchemas struct {
	deepOnce, shallowOnce sync.Once
	deep, shallow         *node
}

// anySchema passes what is a schema throughout.
func anySchema() *node {
	keywordSchemas.deepOnce.Do(func() { keywordSchemas.deep = compileKeywords(keywordsJSON) })
	return keywordSchemas.deep
}

// keywordShapes judges one keyword's value, and does not look into its subschemas.
func keywordShapes() *node {
	keywordSchemas.shallowOnce.Do(func() {
		keywordSchemas.shallow = compileKeywords(bytes.Replace(keywordsJSON, []byte(`{ "$ref": "#" }`), []byte("true"), 1))
	})
	return keywordSchemas.shallow
}

func compileKeywords(source []byte) *node {
	c, _ := newCompiler(source, false) // it is JSON
	c.trusted = true
	return c.compile(false)
}

// A schema's patterns have this much text in all, and name this many Unicode properties, each of which is a large table.
const (
	maxPatternText       = 100_000
	maxPatternProperties = 1000
)

// compiler turns a schema's document into nodes. What it cannot use it leaves out, and notes as a fault.
type compiler struct {
	// checker holds the schema's text as a value, to judge its keywords.
	*checker
	trusted bool

	nodes   []*node
	byToken map[int]*node
	// holders lead from a node to those that apply it, and incomplete has those that lost a rule.
	holders    map[*node][]*node
	incomplete map[*node]bool

	resources  map[string]*resource
	references []*reference
	children   map[int]map[string]int

	patterns                       map[string]*pattern
	patternText, patternProperties int

	// ignored has the offset of each keyword's value that its draft gives no meaning.
	ignored map[int]bool
	faults  []Fault
	counts  map[FaultKind]int
}

func newCompiler(source []byte, doubles bool) (*compiler, error) {
	c := &compiler{
		checker: &checker{ctx: context.Background(), pause: unlimited, maxSteps: unlimited},
		byToken: map[int]*node{}, holders: map[*node][]*node{}, incomplete: map[*node]bool{}, resources: map[string]*resource{},
		children: map[int]map[string]int{}, patterns: map[string]*pattern{}, counts: map[FaultKind]int{}, ignored: map[int]bool{},
	}
	if refused := c.load(source, reading{doubles: doubles, lenient: true}); refused != nil {
		return nil, fmt.Errorf("it cannot be read: %s", refused.reason)
	}
	c.schema = &c.document
	return c, nil
}

// compile returns the root. With forArguments, that is a schema for an object, whatever type it names.
func (c *compiler) compile(forArguments bool) *node {
	// The address is where the schema seems to live. Nothing is ever loaded from it or beside it.
	root := c.node(0, c.newResource(&url.URL{Scheme: "tool", Path: "/parameters"}, 0, draft2020))
	if forArguments && root.types&kindObject == 0 {
		c.fault(Unchecked, c.byName(0)["type"], `must be "object", as arguments always are`)
		root.types = anyKind
	}
	c.resolveReferences()
	c.link()
	return root
}

// maxFaults is how many faults of one kind are listed.
const maxFaults = 50

func (c *compiler) fault(kind FaultKind, at int, message string) {
	if c.counts[kind]++; c.counts[kind] > maxFaults {
		return
	}
	var field strings.Builder
	for _, s := range c.path(at) {
		if s.isIndex {
			field.WriteString("[" + s.text + "]")
		} else {
			field.WriteString("." + plaintext.Cut(s.text, 100))
		}
	}
	c.faults = append(c.faults, Fault{
		Kind:    kind,
		Field:   strings.ToValidUTF8(strings.TrimPrefix(field.String(), "."), "\uFFFD"),
		Message: strings.ToValidUTF8(plaintext.Cut(message, 600), "\uFFFD"),
	})
}

// switchOff notes that a node lacks one of its rules.
func (c *compiler) switchOff(n *node, at int, message string) {
	c.fault(Unchecked, at, message)
	c.incomplete[n] = true
}

// node compiles the schema at a token, once.
func (c *compiler) node(at int, in *resource) *node {
	if known := c.byToken[at]; known != nil {
		return known
	}
	n := &node{at: at, types: anyKind}
	c.byToken[at], c.nodes = n, append(c.nodes, n)
	switch kind := c.kind(at); {
	case kind == kindObject:
		k := &keywords{compiler: c, n: n, in: in, values: c.byName(at)}
		k.compile()
	case kind != kindBoolean:
		c.switchOff(n, at, c.wrongKind(kindObject|kindBoolean, at))
	case !c.isTrue(at):
		n.types = 0
	}
	return n
}

// pattern compiles the string at a token, or returns nil.
func (c *compiler) pattern(holder *node, at int) *pattern {
	source := c.text(at)
	if known := c.patterns[string(source)]; known != nil {
		return known
	}
	text := c.patternText + len(source)
	properties := c.patternProperties + bytes.Count(bytes.ToLower(source), []byte(`\p{`))
	if text > maxPatternText || properties > maxPatternProperties {
		c.switchOff(holder, at, `is past the limit for a schema's patterns: 100,000 characters, and 1,000 of \p{…}`)
		return nil
	}
	c.patternText, c.patternProperties = text, properties
	compiled, err := compilePattern(source)
	if err != nil {
		c.switchOff(holder, at, "is not a JavaScript regular expression: "+err.Error())
		return nil
	}
	c.patterns[compiled.source] = compiled
	return compiled
}

// link finishes the nodes, now that each reference has its target.
func (c *compiler) link() {
	c.cutLoops()
	c.loosen()
	known := map[*node]bool{}
	for _, n := range c.nodes {
		findPossible(n, known)
		n.hasRules = n.sets != nil || n.number != nil || n.string != nil || n.array != nil || n.object != nil || n.logic != nil
		if n.logic != nil {
			for _, ch := range n.logic.choices {
				ch.index()
			}
		}
	}
}

// reaching gives the nodes from which any of the given ones is applied, those included.
func (c *compiler) reaching(nodes []*node) map[*node]bool {
	found, open := map[*node]bool{}, slices.Clone(nodes)
	for len(open) > 0 {
		n := open[len(open)-1]
		open = open[:len(open)-1]
		if !found[n] {
			found[n], open = true, append(open, c.holders[n]...)
		}
	}
	return found
}

// loosen keeps a lost rule from refusing valid values. A schema that
// lacks one passes too much, which "not", "oneOf" and "if" would turn into too little.
func (c *compiler) loosen() {
	lacking := c.reaching(slices.Collect(maps.Keys(c.incomplete)))
	isLacking := func(n *node) bool { return lacking[n] }
	for n := range lacking {
		if r := n.logic; r != nil {
			if lacking[r.not] {
				r.not = nil
			}
			if lacking[r.condition] {
				r.condition = nil
			}
			for _, ch := range r.choices {
				ch.exactlyOne = ch.exactlyOne && !slices.ContainsFunc(ch.branches, isLacking)
			}
		}
		// What a lost rule would have evaluated is not known.
		unsure := n.logic != nil || c.incomplete[n]
		if r := n.array; r != nil {
			if lacking[r.contains] {
				r.matches.most = unlimited
			}
			if unsure {
				r.unevaluated = nil
			}
		}
		if r := n.object; r != nil && (unsure || r.dependencies != nil) {
			r.unevaluated = nil
		}
	}
}

// findPossible sets a node's possible kinds. The schemas that apply to one value form no loop by now.
func findPossible(n *node, known map[*node]bool) kinds {
	if known[n] || n.possible != 0 {
		return n.possible
	}
	possible := n.types
	for _, set := range n.sets {
		possible &= set.kinds
	}
	if n.logic != nil {
		for _, part := range n.logic.all {
			possible &= findPossible(part, known)
		}
		for _, ch := range n.logic.choices {
			var either kinds
			for _, branch := range ch.branches {
				either |= findPossible(branch, known)
			}
			possible &= either
		}
	}
	n.possible, known[n] = possible, true
	return possible
}

package schema

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// resource is a part of a schema with an address of its own: the root, or one with an $id.
type resource struct {
	address *url.URL
	at      int
	draft   draft
	anchors map[string]*node
	// dynamicAnchors has a $recursiveAnchor under the empty name.
	dynamicAnchors map[string]*node
}

// reference is a $ref, $dynamicRef or $recursiveRef.
type reference struct {
	holder, target *node
	at             int
	in             *resource
	isDynamic      bool
}

// maxAddress keeps ids, each relative to the one around it, from adding up.
const maxAddress = 2048

func (c *compiler) newResource(address *url.URL, at int, version draft) *resource {
	r := &resource{address: address, at: at, draft: version, anchors: map[string]*node{}, dynamicAnchors: map[string]*node{}}
	if c.resources[address.String()] == nil {
		c.resources[address.String()] = r
	}
	return r
}

// locate splits a reference into an absolute address and a decoded fragment.
func (r *resource) locate(reference string) (address *url.URL, fragment string, ok bool) {
	relative, fragment, _ := strings.Cut(reference, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	if relative == "" {
		return r.address, fragment, true
	}
	address, err := r.address.Parse(relative)
	return address, fragment, err == nil && len(address.String()) <= maxAddress
}

// identify reads the keywords that give a schema its address and its anchors.
func (k *keywords) identify(version draft) {
	if k.n.at == 0 {
		k.in.draft = version
	}
	if at := max(k.values["$id"], k.values["id"]); at != 0 && k.kind(at) == kindString {
		address, anchor, ok := k.in.locate(string(k.text(at)))
		switch {
		case !ok:
			k.fault(Ignored, at, "is not a URI")
		case k.n.at == 0:
			k.in.address, k.resources[address.String()] = address, k.in
		case address != k.in.address:
			if k.resources[address.String()] != nil {
				k.fault(Ignored, at, "is the id of another schema too")
			}
			k.in = k.newResource(address, k.n.at, version)
		}
		if ok && anchor != "" {
			k.in.anchors[anchor] = k.n
		}
	}
	if at, given := k.values["$anchor"]; given {
		k.in.anchors[string(k.text(at))] = k.n
	}
	if at, given := k.values["$dynamicAnchor"]; given {
		k.in.anchors[string(k.text(at))], k.in.dynamicAnchors[string(k.text(at))] = k.n, k.n
	}
	if at, given := k.values["$recursiveAnchor"]; given && k.isTrue(at) && k.in.at == k.n.at {
		k.in.dynamicAnchors[""] = k.n
	}
	k.n.resource = k.in
}

func (c *compiler) resolveReferences() {
	anyDynamic := false
	// A target in a place that holds no schemas is compiled here, and may add references.
	for i := 0; i < len(c.references); i++ {
		ref := c.references[i]
		home, fragment := c.resolve(ref)
		if ref.target == nil {
			continue
		}
		c.holders[ref.target] = append(c.holders[ref.target], ref.holder)
		if logic := ref.holder.logic; ref.isDynamic && home != nil && home.dynamicAnchors[fragment] == ref.target {
			logic.dynamic, anyDynamic = &dynamicReference{ref.target, fragment}, true
		} else {
			logic.all = slices.Insert(logic.all, 0, ref.target)
		}
	}
	for _, n := range c.nodes {
		if n.resource != nil && (!anyDynamic || len(n.resource.dynamicAnchors) == 0) {
			n.resource = nil
		}
		if n.resource != nil && n.resource.at == n.at {
			for _, anchored := range n.resource.dynamicAnchors {
				anchored.remembered = true
			}
		}
	}
}

// resolve sets a reference's target, or switches it off. home is nil for a target outside the schema.
func (c *compiler) resolve(ref *reference) (home *resource, fragment string) {
	written := string(c.text(ref.at))
	address, fragment, ok := ref.in.locate(written)
	if home = ref.in; ok && address != home.address {
		home = c.resources[address.String()]
	}
	switch {
	case home == nil && draftAt(written) != 0:
		ref.target = anySchema()
		return nil, ""
	case home == nil || !ok:
		c.switchOff(ref.holder, ref.at, fmt.Sprintf("refers to %q, and nothing outside the schema is loaded: copy that part under $defs", plaintext.Cut(written, 200)))
		return nil, ""
	case fragment != "" && fragment[0] != '/':
		ref.target = home.anchors[fragment]
	default:
		if at := c.pointedAt(home.at, fragment); at != absent {
			ref.target = c.node(at, home)
		}
	}
	if ref.target == nil {
		c.switchOff(ref.holder, ref.at, fmt.Sprintf("refers to %q, which is not in the schema", plaintext.Cut(written, 200)))
	} else {
		ref.target.remembered = true
	}
	return home, fragment
}

func (c *compiler) pointedAt(at int, pointer string) int {
	for name := range jsontext.Pointer(pointer).Tokens() {
		if c.children[at] == nil && c.kind(at) == kindObject {
			c.children[at] = c.byName(at)
		} else if c.children[at] == nil && c.kind(at) == kindArray {
			c.children[at] = map[string]int{}
			for position, item := range c.items(at) {
				c.children[at][strconv.Itoa(position)] = item
			}
		}
		var found bool
		if at, found = c.children[at][name]; !found {
			return absent
		}
	}
	return at
}

// inPlace lists the schemas that a node may apply to its own value.
func (n *node) inPlace() (parts []*node) {
	if r := n.logic; r != nil {
		parts = append(slices.Clone(r.all), r.not, r.condition, r.then, r.otherwise)
		for _, ch := range r.choices {
			parts = append(parts, ch.branches...)
		}
	}
	if n.object != nil {
		for _, d := range n.object.dependencies {
			parts = append(parts, d.schema)
		}
	}
	return slices.DeleteFunc(parts, func(part *node) bool { return part == nil })
}

// cutLoops switches off each reference that comes back to its own schema without going into the value.
func (c *compiler) cutLoops() {
	byEnds := map[[2]*node]*reference{}
	for _, ref := range c.references {
		byEnds[[2]*node{ref.holder, ref.target}] = ref
	}
	const open, done = 1, 2
	states := map[*node]int{}
	// visit is false if the way to n closes a loop. Every loop has a reference in it, and the last one is cut.
	var visit func(n *node) bool
	visit = func(n *node) bool {
		if states[n] != 0 {
			return states[n] == done
		}
		states[n] = open
		for _, part := range n.inPlace() {
			if visit(part) {
				continue
			}
			ref := byEnds[[2]*node{n, part}]
			if ref == nil || !slices.Contains(n.logic.all, part) {
				states[n] = 0
				return false
			}
			index := slices.Index(n.logic.all, part)
			n.logic.all = slices.Delete(n.logic.all, index, index+1)
			c.switchOff(n, ref.at, "leads back to itself without end")
		}
		states[n] = done
		return true
	}
	for _, ref := range c.references {
		visit(ref.holder)
	}
}

// scope is the resources with dynamic anchors that a check is inside, innermost first. Equal scopes are one value.
type scope struct {
	resource *resource
	outer    *scope
}

func (c *checker) enter(r *resource) {
	for s := c.scope; s != nil; s = s.outer {
		c.spend(1)
		if s.resource == r {
			return
		}
	}
	key := scope{r, c.scope}
	if c.scopes[key] == nil {
		c.spend(1024)
		if c.scopes == nil {
			c.scopes = map[scope]*scope{}
		}
		c.scopes[key] = new(key)
	}
	c.scope = c.scopes[key]
}

func (c *checker) follow(ref *dynamicReference) *node {
	target := ref.target
	for s := c.scope; s != nil; s = s.outer {
		c.spend(1)
		if s.resource.dynamicAnchors[ref.anchor] != nil {
			target = s.resource.dynamicAnchors[ref.anchor]
		}
	}
	return target
}

package simplify

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/schema"
)

// maxListedDepth keeps a list of tools within what clients parse; Rust's serde stops at 128.
const maxListedDepth = 100

// Listed returns a tool's parameters as MCP clients accept them, with all their rules below the root. The root is
// an object with properties and no choice, references are inlined unless they are recursive, each array has items,
// and older drafts' spellings are brought up to date. A schema with a mistake, which a client or a model
// API might refuse the whole list for, is simplified. Arguments must still be checked against the original.
func Listed(parameters []byte) jsontext.Value {
	listed := rewrite(parameters, schema.New(parameters), false, func(root *tree) *tree {
		flattenRoot(root)
		return asToolSchema(root)
	})
	if listed == nil {
		return Schema(parameters)
	}
	return listed
}

// ListedOutput is Listed for a tool's output, and passes every result that the
// original does. MCP demands an object, so any other schema is wrapped: it then describes {"result": …}.
func ListedOutput(output []byte) (listed jsontext.Value, wrapped bool) {
	listed = rewrite(output, schema.ForResult(output), true, func(root *tree) *tree {
		if wrapped = root.get("type").string() != "object"; wrapped {
			root = wrap(root)
		}
		return asToolSchema(root)
	})
	if listed != nil {
		return listed, wrapped
	}
	root := object()
	if wrapped = !slices.ContainsFunc(members(output), func(m member) bool { return m.name == "type" && string(m.value) == `"object"` }); wrapped {
		root = wrap(root)
	}
	return asToolSchema(root).append(nil), wrapped
}

func wrap(result *tree) *tree {
	return object(child{"type", quoted("object")}, child{"properties", object(child{"result", result})}, child{"required", array(quoted("result"))})
}

func asToolSchema(root *tree) *tree {
	root.set("type", quoted("object"))
	root.set("properties", cmp.Or(root.get("properties"), object()))
	return root
}

// rewrite is nil for a schema that has a mistake, or is too large or deep even with its references left in.
func rewrite(source []byte, compiled *schema.Schema, isOutput bool, finish func(root *tree) *tree) jsontext.Value {
	isMistake := func(f schema.Fault) bool { return f.Kind == schema.Unchecked || f.Kind == schema.Ignored }
	if compiled.Err() != nil || slices.ContainsFunc(compiled.Faults(), isMistake) {
		return nil
	}
	root, byOffset := parse(source)
	targets, ignored := map[*tree]*tree{}, map[*tree]bool{}
	for offset, holder := range byOffset {
		if target, found := compiled.Target(offset); found {
			targets[holder] = byOffset[target]
		}
		if compiled.Ignores(offset) {
			ignored[holder] = true
		}
	}
	mentions := func(keyword string) bool { return bytes.Contains(source, []byte(keyword)) }
	for _, inlines := range []bool{true, false} {
		r := rewriter{
			targets: targets, inlines: inlines, budget: maxBytes + 8*len(source), recursive: map[*tree]bool{}, names: map[*tree]string{},
			ignored: ignored, isOutput: isOutput, mayLoosen: !slices.ContainsFunc([]string{`"not"`, `"oneOf"`, `"if"`, `"maxContains"`, `"unevaluatedItems"`}, mentions),
		}
		listed := finish(r.convert(root, true))
		if definitions := r.definitions(); definitions != nil {
			listed.set("$defs", definitions)
		}
		if r.budget > 0 && listed.depth() <= maxListedDepth {
			text := jsontext.Value(listed.append(nil))
			_ = text.Format(lenient...) // it was valid
			return text
		}
	}
	return nil
}

type rewriter struct {
	// targets leads from a schema with a reference to the one that it means.
	targets           map[*tree]*tree
	inlines, isOutput bool
	// ignored has the values of keywords that the schema's own draft does not apply.
	ignored map[*tree]bool
	// mayLoosen is set if leaving out a rule can only let more values pass.
	mayLoosen bool
	// budget is the bytes that may still be written.
	budget    int
	recursive map[*tree]bool

	// kept are the targets that go under $defs, by their names there.
	kept  []child
	names map[*tree]string
}

// shape says how a keyword's value holds schemas.
type shape int

const (
	noSchemas shape = iota
	oneOrList
	byName
	// leftOut keywords serve references only.
	leftOut
)

func shapeOf(keyword string) shape {
	switch keyword {
	case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties",
		"propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
		return oneOrList
	case "properties", "patternProperties", "dependentSchemas", "dependencies":
		return byName
	case "$ref", "$dynamicRef", "$recursiveRef", "$defs", "definitions", "$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor":
		return leftOut
	}
	return noSchemas
}

func isNote(keyword string) bool {
	return slices.Contains([]string{"title", "description", "default", "examples", "deprecated", "$comment"}, keyword)
}

// convert returns a new object. atRoot is set while a schema applies to the arguments as a whole, where even a recursive one is inlined.
func (r *rewriter) convert(source *tree, atRoot bool) *tree {
	out := object()
	r.budget -= 8
	if source.is('f') {
		out.set("not", object())
	}
	for _, keyword := range source.list() {
		if r.budget < 0 || r.ignored[keyword.tree] && !isNote(keyword.name) || shapeOf(keyword.name) == leftOut {
			continue
		}
		r.budget -= len(keyword.name)
		out.children = append(out.children, child{keyword.name, r.convertValue(keyword, atRoot && strings.HasSuffix(keyword.name, "Of"))})
	}
	modernize(out)
	if r.isOutput {
		out.take("format") // the TypeScript client would refuse a result over what is only a note here
		r.openTuple(out)
	}
	switch target := r.targets[source]; {
	case target == nil || r.budget < 0:
	case atRoot || r.inlines && !r.isRecursive(target):
		out = both(out, r.convert(target, atRoot))
	default:
		out.set("$ref", quoted("#/$defs/"+r.keep(target, source.get("$ref").string())))
	}
	types := out.get("type")
	isArray := types.string() == "array" || slices.ContainsFunc(types.list(), func(c child) bool { return c.string() == "array" })
	if isArray && !r.isOutput && out.get("items") == nil {
		out.set("items", object())
	}
	return out
}

func (r *rewriter) convertValue(keyword child, atRoot bool) *tree {
	switch shape := shapeOf(keyword.name); {
	case shape == noSchemas || keyword.text != "" && !keyword.is('t') || keyword.is('t') && keyword.name != "items":
		r.budget -= len(keyword.append(nil))
		return keyword.tree
	case shape == oneOrList && !keyword.is('['):
		return r.convert(keyword.tree, false)
	}
	out := &tree{kind: keyword.kind}
	for _, c := range keyword.children {
		r.budget -= len(c.name)
		if c.is('[') {
			r.budget -= len(c.append(nil)) // the names under "dependencies"
		} else {
			c.tree = r.convert(c.tree, atRoot)
		}
		out.children = append(out.children, c)
	}
	return out
}

// modernize respells tuples and exclusive bounds as draft 2020-12 has them.
func modernize(s *tree) {
	if rest := s.take("additionalItems"); s.get("items").is('[') {
		s.set("prefixItems", s.take("items"))
		if rest != nil {
			s.set("items", rest)
		}
	}
	if len(s.get("prefixItems").list()) == 0 {
		s.take("prefixItems")
	}
	for _, names := range [][2]string{{"exclusiveMinimum", "minimum"}, {"exclusiveMaximum", "maximum"}} {
		if flag := s.get(names[0]); flag.is('t') && s.get(names[1]) != nil {
			s.set(names[0], s.take(names[1]))
		} else if flag.is('t') || flag.is('f') {
			s.take(names[0])
		}
	}
}

// openTuple is for the TypeScript client, which checks results as draft 7 does, and would hold a tuple's own items to "items".
func (r *rewriter) openTuple(s *tree) {
	switch length := len(s.get("prefixItems").list()); {
	case length == 0:
	case s.get("items").is('f') && s.get("maxItems") == nil:
		s.take("items")
		s.set("maxItems", &tree{kind: '0', text: strconv.Itoa(length)})
	case r.mayLoosen:
		s.take("items")
	}
}

// both is one schema for two that hold together. Of their notes, the first one's stay.
func both(own, other *tree) *tree {
	merged := object(slices.Clone(other.children)...)
	// Keywords such as additionalProperties take their meaning from those beside them.
	isLinked := func(c child) bool { return shapeOf(c.name) != noSchemas || strings.HasSuffix(c.name, "Contains") }
	otherIsLinked := slices.ContainsFunc(other.children, isLinked)
	for _, keyword := range own.children {
		known := other.get(keyword.name)
		if otherIsLinked && isLinked(keyword) || known != nil && !isNote(keyword.name) && !known.equal(keyword.tree) {
			joined := object(slices.Clone(own.children)...)
			joined.set("allOf", &tree{kind: '[', children: append(slices.Clone(own.get("allOf").list()), child{tree: other})})
			return joined
		}
		merged.set(keyword.name, keyword.tree)
	}
	return merged
}

// isRecursive reports whether a schema leads back to itself.
func (r *rewriter) isRecursive(target *tree) bool {
	if answer, known := r.recursive[target]; known {
		return answer
	}
	seen := map[*tree]bool{}
	var leadsBack func(t *tree) bool
	leadsBack = func(t *tree) bool {
		if r.budget--; r.budget < 0 {
			return true
		}
		if next := r.targets[t]; next == target {
			return true
		} else if next != nil && !seen[next] {
			seen[next] = true
			if leadsBack(next) {
				return true
			}
		}
		return slices.ContainsFunc(t.children, func(c child) bool { return c.text == "" && leadsBack(c.tree) })
	}
	r.recursive[target] = leadsBack(target)
	return r.recursive[target]
}

// keep names a target after the end of a reference to it.
func (r *rewriter) keep(target *tree, reference string) string {
	if r.names[target] == "" {
		name := reference[strings.LastIndexAny(reference, "#/")+1:]
		if name == "" || strings.ContainsFunc(name, func(c rune) bool { return c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') }) {
			name = "schema"
		}
		r.budget -= len(r.kept) / 64
		if slices.ContainsFunc(r.kept, func(c child) bool { return c.name == name }) {
			name += "-" + strconv.Itoa(len(r.kept))
		}
		r.names[target], r.kept = name, append(r.kept, child{name, target})
	}
	return r.names[target]
}

// definitions is nil if no reference is left.
func (r *rewriter) definitions() *tree {
	if r.kept == nil {
		return nil
	}
	out := object()
	// Converting one may keep another.
	for i := 0; i < len(r.kept); i++ {
		out.children = append(out.children, child{r.kept[i].name, r.convert(r.kept[i].tree, false)})
	}
	return out
}

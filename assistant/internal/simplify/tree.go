package simplify

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// lenient mends lone surrogates, and lets a name repeat.
var lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

// tree is a JSON value that keeps its order and its digits. A nil one is an absent member.
type tree struct {
	kind jsontext.Kind
	// text is a scalar as JSON. children are an object's members, or an array's items, which have no names.
	text     string
	children []child
}

type child struct {
	name string
	*tree
}

func object(members ...child) *tree { return &tree{kind: '{', children: members} }

func array(items ...*tree) *tree {
	list := &tree{kind: '['}
	for _, item := range items {
		list.children = append(list.children, child{tree: item})
	}
	return list
}

func quoted(text string) *tree {
	encoded, _ := jsontext.AppendQuote(nil, text) // it mends what is not UTF-8
	return &tree{kind: '"', text: string(encoded)}
}

// parse reads valid JSON, and gives each value by its offset too.
func parse(source []byte) (root *tree, byOffset map[int]*tree) {
	decoder, byOffset := jsontext.NewDecoder(bytes.NewBuffer(source), lenient...), map[int]*tree{}
	var read func() *tree
	read = func() *tree {
		t := &tree{kind: decoder.PeekKind()}
		if t.kind != '{' && t.kind != '[' {
			raw, _ := decoder.ReadValue()
			t.text, byOffset[int(decoder.InputOffset())-len(raw)] = string(raw), t
			return t
		}
		_, _ = decoder.ReadToken()
		byOffset[int(decoder.InputOffset())-1] = t
		for next := decoder.PeekKind(); next != '}' && next != ']' && next != 0; next = decoder.PeekKind() {
			name := ""
			if t.kind == '{' {
				token, _ := decoder.ReadToken()
				name = token.String()
			}
			t.children = append(t.children, child{name, read()})
		}
		_, _ = decoder.ReadToken()
		return t
	}
	return read(), byOffset
}

func (t *tree) is(kind jsontext.Kind) bool { return t != nil && t.kind == kind }

func (t *tree) list() []child {
	if t == nil {
		return nil
	}
	return t.children
}

func (t *tree) index(name string) int {
	return slices.IndexFunc(t.list(), func(c child) bool { return c.name == name })
}

func (t *tree) get(name string) *tree {
	if i := t.index(name); i >= 0 {
		return t.children[i].tree
	}
	return nil
}

func (t *tree) set(name string, value *tree) {
	if i := t.index(name); i >= 0 {
		t.children[i].tree = value
	} else {
		t.children = append(t.children, child{name, value})
	}
}

// take removes a member, and returns it.
func (t *tree) take(name string) *tree {
	value := t.get(name)
	t.children = slices.DeleteFunc(t.children, func(c child) bool { return c.name == name })
	return value
}

// string is empty for any other kind.
func (t *tree) string() string {
	if !t.is('"') {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, t.text) // its only complaint is a lone surrogate
	return string(text)
}

func (t *tree) equal(other *tree) bool {
	return t.kind == other.kind && t.text == other.text &&
		slices.EqualFunc(t.children, other.children, func(a, b child) bool { return a.name == b.name && a.equal(b.tree) })
}

func (t *tree) depth() (depth int) {
	for _, c := range t.children {
		depth = max(depth, c.depth())
	}
	return depth + 1
}

func (t *tree) append(out []byte) []byte {
	if t.text != "" {
		return append(out, t.text...)
	}
	out = append(out, byte(t.kind))
	for i, c := range t.children {
		if i > 0 {
			out = append(out, ',')
		}
		if t.kind == '{' {
			out = append(append(out, quoted(c.name).text...), ':')
		}
		out = c.append(out)
	}
	if t.kind == '{' {
		return append(out, '}')
	}
	return append(out, ']')
}

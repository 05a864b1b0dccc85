package regex

import (
	"strconv"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/internal/jsregexp"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// match is where a pattern's groups matched in a string.
type match struct {
	text    goja.String
	program *jsregexp.Program
	// edges has a start and an end for each group, and -1 for one that took no part.
	edges []int32
}

func (m *match) start() int { return int(m.edges[0]) }
func (m *match) end() int   { return int(m.edges[1]) }

func (m *match) has(group int) bool { return m.edges[2*group] >= 0 }

func (m *match) group(group int) goja.Value {
	if !m.has(group) {
		return goja.Undefined()
	}
	return m.text.Substring(int(m.edges[2*group]), int(m.edges[2*group+1]))
}

// numberOf picks, of the groups that share a name, the one that took part.
func (m *match) numberOf(name jsregexp.Name) int {
	for _, group := range name.Groups {
		if m.has(group) {
			return group
		}
	}
	return name.Groups[0]
}

// find returns the first match at or after from, or nil. The next match overwrites it.
func (b *builtIn) find(p *pattern, s subject, from int, sticky bool) *match {
	program := b.program(p)
	var edges []int32
	var err error
	switch {
	case from > s.length():
	case s.wide != nil:
		edges, err = b.wide.Find(program, s.wide, from, sticky)
	default:
		edges, err = b.ascii.Find(program, s.ascii, from, sticky)
	}
	if err != nil {
		b.realm.Throw("RangeError", err.Error())
	}
	if edges == nil {
		return nil
	}
	b.last = match{text: s.value, program: program, edges: append(b.last.edges[:0], edges...)}
	return &b.last
}

// next is find from the object's lastIndex, which it moves.
func (b *builtIn) next(object *goja.Object, p *pattern, s subject) *match {
	if !p.flags.Has(jsregexp.Global | jsregexp.Sticky) {
		return b.find(p, s, 0, false)
	}
	from := min(max(object.Get("lastIndex").ToInteger(), 0), int64(s.length())+1)
	m, end := b.find(p, s, int(from), p.flags.Has(jsregexp.Sticky)), 0
	if m != nil {
		end = m.end()
	}
	realm.Must(object.Set("lastIndex", end))
	return m
}

// each calls visit with every match of a global pattern. visit must run no JavaScript.
func (b *builtIn) each(object *goja.Object, p *pattern, s subject, visit func(*match)) {
	realm.Must(object.Set("lastIndex", 0))
	for from := 0; ; {
		m := b.find(p, s, from, p.flags.Has(jsregexp.Sticky))
		if m == nil {
			return
		}
		if from = m.end(); from == m.start() {
			from = s.after(from, p.flags.CodePoints())
		}
		visit(m)
	}
}

// result makes the array that exec returns.
func (b *builtIn) result(p *pattern, m *match) goja.Value {
	if m == nil {
		return goja.Null()
	}
	values := make([]any, m.program.Groups)
	for group := range values {
		values[group] = m.group(group)
	}
	result := b.vm.NewArray(values...)
	put(result, "index", b.vm.ToValue(m.start()))
	put(result, "input", m.text)
	put(result, "groups", b.byName(m, func(group int) goja.Value { return values[group].(goja.Value) }))
	if p.flags.Has(jsregexp.HasIndices) {
		pairs := make([]any, len(values))
		for group := range pairs {
			if pairs[group] = goja.Undefined(); m.has(group) {
				pairs[group] = b.vm.NewArray(m.edges[2*group], m.edges[2*group+1])
			}
		}
		indices := b.vm.NewArray(pairs...)
		put(indices, "groups", b.byName(m, func(group int) goja.Value { return pairs[group].(goja.Value) }))
		put(result, "indices", indices)
	}
	return result
}

// byName makes a "groups" object, or undefined for a pattern without names.
func (b *builtIn) byName(m *match, value func(group int) goja.Value) goja.Value {
	if len(m.program.Names) == 0 {
		return goja.Undefined()
	}
	groups := b.vm.CreateObject(nil)
	for _, name := range m.program.Names {
		put(groups, name.Name, value(m.numberOf(name)))
	}
	return groups
}

func put(object *goja.Object, name string, value goja.Value) {
	realm.Must(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

// installLastMatch adds RegExp.$1 and its kin, which older libraries read.
func (b *builtIn) installLastMatch(class *goja.Object) {
	add := func(part func(m *match) goja.Value, names ...string) {
		get := b.vm.ToValue(func(goja.FunctionCall) goja.Value {
			if b.last.text != nil {
				if value := part(&b.last); !goja.IsUndefined(value) {
					return value
				}
			}
			return b.vm.ToValue("")
		})
		for _, name := range names {
			realm.Must(class.DefineAccessorProperty(name, get, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
		}
	}
	numbered := func(m *match, group int) goja.Value {
		if group < 1 || group >= m.program.Groups {
			return goja.Undefined()
		}
		return m.group(group)
	}
	for group := 1; group <= 9; group++ {
		add(func(m *match) goja.Value { return numbered(m, group) }, "$"+strconv.Itoa(group))
	}
	add(func(m *match) goja.Value { return m.text }, "input", "$_")
	add(func(m *match) goja.Value { return m.group(0) }, "lastMatch", "$&")
	add(func(m *match) goja.Value { return numbered(m, m.program.Groups-1) }, "lastParen", "$+")
	add(func(m *match) goja.Value { return m.text.Substring(0, m.start()) }, "leftContext", "$`")
	add(func(m *match) goja.Value { return m.text.Substring(m.end(), m.text.Length()) }, "rightContext", "$'")
}

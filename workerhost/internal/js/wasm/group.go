package wasm

import (
	"maps"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/wasm/format"
)

// group is the instances, tables and globals that references can pass between. To wazero a reference is a number,
// which keeps nothing alive, so the group does. It is collected as a whole, once JavaScript holds no part of it.
type group struct {
	// joined is the group that this one became part of, or nil.
	joined    *group
	instances []*instance
	// functions says what each funcref points to. It is filled when one is missing.
	functions map[uintptr]location

	// handles has the value of each externref, and holders are the tables and globals that can store one.
	handles map[uintptr]goja.Value
	holders []*entity
	// fresh counts the handles since the last sweep.
	fresh   int
	unswept bool
}

type location struct {
	instance *instance
	index    uint32
}

func newGroup() *group {
	return &group{functions: map[uintptr]location{}, handles: map[uintptr]goja.Value{}}
}

func (g *group) root() *group {
	for g.joined != nil {
		g = g.joined
	}
	return g
}

func (g *group) join(other *group) {
	large, small := g.root(), other.root()
	if large == small {
		return
	}
	if len(large.instances) < len(small.instances) {
		large, small = small, large
	}
	large.instances, large.holders = append(large.instances, small.instances...), append(large.holders, small.holders...)
	large.fresh += small.fresh
	maps.Copy(large.functions, small.functions)
	maps.Copy(large.handles, small.handles)
	*small = group{joined: large}
}

// referenceTo returns a funcref that stays good for as long as the group lives.
func (g *group) referenceTo(f *function) uintptr {
	g.join(f.instance.group)
	if f.reference == 0 {
		f.reference = f.instance.inside.engine.FunctionInstanceReference(f.index)
	}
	return f.reference
}

func (g *group) locate(reference uintptr) (location, bool) {
	g = g.root()
	at, ok := g.functions[reference]
	for i := len(g.instances) - 1; !ok && i >= 0; i-- {
		g.index(g.instances[i])
		at, ok = g.functions[reference]
	}
	return at, ok
}

// index learns the funcrefs that an instance has made since the last time.
func (g *group) index(in *instance) {
	note := func(reference uintptr, index uint32) { g.functions[reference] = location{in, index} }
	for _, imported := range in.Imports {
		if in.indexed < 0 && imported.Kind == format.Function {
			note(in.inside.engine.FunctionInstanceReference(imported.Index), imported.Index)
		}
	}
	in.indexed = in.inside.references(max(in.indexed, 0), note)
}

// newHandle returns an externref.
func (p *platform) newHandle(g *group, value goja.Value) uintptr {
	if g = g.root(); !g.unswept {
		g.unswept, p.unswept = true, append(p.unswept, g)
	}
	p.lastHandle++
	g.fresh++
	g.handles[p.lastHandle] = value
	return p.lastHandle
}

// enter begins work during which an externref may be where no sweep would find it. leave must follow.
func (p *platform) enter() { p.depth++ }

func (p *platform) leave() {
	if p.depth--; p.depth > 0 {
		return
	}
	for _, g := range p.unswept {
		g.unswept = false
		g.root().sweep()
	}
	clear(p.unswept)
	p.unswept = p.unswept[:0]
}

// sweep lets go of the values that no table or global holds. It waits until the new handles pay for the search.
func (g *group) sweep() {
	const slotsPerHandle = 64
	slots := len(g.holders)
	for _, holder := range g.holders {
		if holder.Kind == format.Table {
			slots += len(*holder.table.elements)
		}
	}
	if g.fresh*slotsPerHandle < slots {
		return
	}
	kept := map[uintptr]goja.Value{}
	keep := func(handles ...uintptr) {
		for _, handle := range handles {
			if handle != 0 {
				kept[handle] = g.handles[handle]
			}
		}
	}
	for _, holder := range g.holders {
		if holder.Kind == format.Table {
			keep(*holder.table.elements...)
		} else {
			handle, _ := holder.global.Value()
			keep(uintptr(handle))
		}
	}
	g.handles, g.fresh = kept, 0
}

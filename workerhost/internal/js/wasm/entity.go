package wasm

import (
	"context"
	"fmt"
	"math"

	"github.com/dop251/goja"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/wasm/format"
)

// maxTableLength is the limit that the JavaScript API sets.
const maxTableLength = 10_000_000

// entity is a table, a memory or a global. In wazero each belongs to an instance, so JavaScript's own get a small one.
type entity struct {
	format.Entity
	// owner exports the entity as name, if it is exported at all.
	owner api.Module
	name  string
	group *group
	// object is its Table, Memory or Global, once JavaScript has seen it.
	object goja.Value

	table  tableInternals
	memory *memory
	global globalInternals
}

// newEntity makes an entity that holds first, or whose elements all do.
func (p *platform) newEntity(description format.Entity, first goja.Value) *entity {
	p.enter()
	defer p.leave()
	g, linear := newGroup(), &memory{machine: p.Machine}
	var value uint64
	if description.Kind != format.Memory {
		value = p.toWasm(g, description.Type, first)
	}
	inside, err := p.engine().instantiateBinary(linear.in(background), format.Defining(description))
	if err != nil {
		p.Throw("RangeError", err.Error())
	}
	made := g.adopt(inside, description, 0, linear)
	made.name = format.Only
	switch made.Kind {
	case format.Global:
		inside.initialize(0, value)
	case format.Table:
		for i := range *made.table.elements {
			(*made.table.elements)[i] = uintptr(value)
		}
	}
	return made
}

// adopt returns an entity that an instance has just made.
func (g *group) adopt(inside internals, description format.Entity, index uint32, linear *memory) *entity {
	made := &entity{Entity: description, owner: inside.Module, group: g}
	switch made.Kind {
	case format.Table:
		made.table = inside.table(index)
	case format.Memory:
		made.memory = linear
	default:
		made.global = inside.global(index)
	}
	if made.Type == format.ExternRef {
		g.root().holders = append(g.root().holders, made)
	}
	return made
}

// objectOf returns the one object that stands for an entity.
func (p *platform) objectOf(e *entity) goja.Value {
	if e.object == nil {
		e.object = p.call("wrap", p.VM.ToValue(int(e.Kind)), p.seal(e))
	}
	return e.object
}

// provider returns an instance that exports the entity by the name that linkable binaries import.
func (p *platform) provider(e *entity) api.Module {
	if e.name != format.Only {
		ctx := resolving(background, func(string) api.Module { return e.owner })
		inside, err := p.engine().instantiateBinary(ctx, format.Renaming(e.Entity, e.name))
		if err != nil {
			p.fail("LinkError", err.Error())
		}
		e.owner, e.name = inside.Module, format.Only
	}
	return e.owner
}

func resolving(ctx context.Context, resolve experimental.ImportResolver) context.Context {
	return experimental.WithImportResolver(ctx, resolve)
}

// misfit says why the entity cannot be imported as wanted, or is empty.
func (e *entity) misfit(wanted format.Entity) string {
	var size int
	switch e.Kind {
	case format.Table:
		size = len(*e.table.elements)
	case format.Memory:
		size = len(e.memory.data) / pageSize
	}
	switch limits := wanted.Limits; {
	case e.Type != wanted.Type:
		return "has another type than the module declares"
	case e.Mutable != wanted.Mutable:
		return fmt.Sprintf("must have mutable: %t", wanted.Mutable)
	case size < int(limits.Min):
		return fmt.Sprintf("has the size %d, and needs at least %d", size, limits.Min)
	case limits.HasMax && (!e.Limits.HasMax || e.Limits.Max > limits.Max):
		return fmt.Sprintf("needs a maximum of at most %d", limits.Max)
	}
	return ""
}

func entityOf(call goja.FunctionCall) *entity { return unseal(call.Argument(0)).(*entity) }

func (p *platform) getValue(call goja.FunctionCall) goja.Value {
	e := entityOf(call)
	value, _ := e.global.Value()
	return p.toJS(e.group, e.Type, value)
}

func (p *platform) setValue(call goja.FunctionCall) goja.Value {
	p.enter()
	defer p.leave()
	e := entityOf(call)
	if !e.Mutable {
		p.Throw("TypeError", "This WebAssembly.Global is not mutable")
	}
	e.global.SetValue(p.toWasm(e.group, e.Type, call.Argument(1)), 0)
	return goja.Undefined()
}

func (p *platform) length(call goja.FunctionCall) goja.Value {
	return p.VM.ToValue(len(*entityOf(call).table.elements))
}

func (p *platform) element(e *entity, index goja.Value) *uintptr {
	elements := *e.table.elements
	if index.ToInteger() >= int64(len(elements)) {
		p.Throw("RangeError", fmt.Sprintf("A table of length %d has no element %s", len(elements), index))
	}
	return &elements[index.ToInteger()]
}

func (p *platform) getElement(call goja.FunctionCall) goja.Value {
	e := entityOf(call)
	return p.toJS(e.group, e.Type, uint64(*p.element(e, call.Argument(1))))
}

// newElement converts the third argument. When there is none, a table of functions gets null.
func (p *platform) newElement(e *entity, call goja.FunctionCall) uintptr {
	if len(call.Arguments) < 3 && e.Type == format.FuncRef {
		return 0
	}
	return uintptr(p.toWasm(e.group, e.Type, call.Argument(2)))
}

func (p *platform) setElement(call goja.FunctionCall) goja.Value {
	p.enter()
	defer p.leave()
	e := entityOf(call)
	value := p.newElement(e, call)
	*p.element(e, call.Argument(1)) = value
	return goja.Undefined()
}

func (p *platform) growTable(call goja.FunctionCall) goja.Value {
	p.enter()
	defer p.leave()
	e, delta := entityOf(call), call.Argument(1).ToInteger()
	value, before := p.newElement(e, call), len(*e.table.elements)
	if int64(before)+delta > maxTableLength || e.table.Grow(uint32(delta), value) == math.MaxUint32 {
		p.Throw("RangeError", "The table cannot grow past its maximum")
	}
	return p.VM.ToValue(before)
}

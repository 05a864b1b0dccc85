package wasm

import (
	"fmt"
	"runtime"
	"strconv"

	"github.com/dop251/goja"
	"github.com/tetratelabs/wazero/api"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/wasm/format"
)

// instance is a WebAssembly.Instance.
type instance struct {
	*module
	inside internals
	group  *group
	// entities has the tables, the memory and the globals, by kind and index.
	entities [4][]*entity
	// functions has those that JavaScript has seen, by index.
	functions map[uint32]*function
	// indexed counts the funcrefs that the group knows of. It is -1 before the first look.
	indexed int
}

// instantiate takes a module and the values of its imports, in order, and returns the values of its exports.
func (p *platform) instantiate(call goja.FunctionCall) goja.Value {
	p.enter()
	defer p.leave()
	compiled := unseal(call.Argument(0)).(*module)
	in := &instance{module: compiled, group: newGroup(), functions: map[uint32]*function{}, indexed: -1}
	linear := &memory{machine: p.Machine}
	providers := p.link(in, call.Argument(1).(*goja.Object))
	var err error
	in.inside, err = p.engine().instantiate(resolving(linear.in(background), func(name string) api.Module { return providers[name] }), in.code)
	runtime.KeepAlive(compiled)
	if err != nil {
		p.fail("RuntimeError", err.Error())
	}
	in.group.root().instances = append(in.group.root().instances, in)
	for _, kind := range []format.Kind{format.Table, format.Memory, format.Global} {
		for index := len(in.entities[kind]); index < len(in.Entities[kind]); index++ {
			in.entities[kind] = append(in.entities[kind], in.group.adopt(in.inside, in.Entities[kind][index], uint32(index), linear))
		}
	}
	p.checkSegments(in)
	exports := p.exports(in)
	if in.Start != nil {
		p.function(in, *in.Start).call(goja.FunctionCall{})
	}
	return exports
}

// link checks the imports, and returns the instances that provide them, by the names in the linkable binary.
func (p *platform) link(in *instance, values *goja.Object) map[string]api.Module {
	providers := map[string]api.Module{}
	functions := p.engine().compiler.NewHostModuleBuilder(format.Functions)
	for i, imported := range in.Imports {
		wanted, value := in.Entities[imported.Kind][imported.Index], values.Get(strconv.Itoa(i))
		refuse := func(why string) {
			p.fail("LinkError", fmt.Sprintf("The import %q of %q %s", imported.Name, imported.Module, why))
		}
		if imported.Kind != format.Function {
			e := p.importEntity(wanted, value, refuse)
			if e.Type == format.FuncRef || e.Type == format.ExternRef {
				in.group.join(e.group)
			}
			in.entities[e.Kind], providers[strconv.Itoa(i)] = append(in.entities[e.Kind], e), p.provider(e)
			continue
		}
		if _, ok := goja.AssertFunction(value); !ok {
			refuse("must be a function")
		}
		if exported, ok := p.held(value).(*function); ok {
			if !exported.signature.Equal(wanted.Signature) {
				refuse("has other parameters or results than the module declares")
			}
			in.functions[imported.Index] = exported
		}
		functions.NewFunctionBuilder().
			WithGoFunction(p.hostFunction(in.group, wanted.Signature, value), wanted.Signature.Params, wanted.Signature.Results).
			Export(strconv.Itoa(int(imported.Index)))
	}
	if len(providers) < len(in.Imports) {
		code, err := functions.Compile(background)
		var host internals
		if err == nil {
			host, err = p.engine().instantiateOnce(background, code)
		}
		if err != nil {
			p.fail("LinkError", err.Error())
		}
		providers[format.Functions] = host.Module
	}
	return providers
}

// importEntity returns the table, the memory or the global that a value stands for. refuse does not return.
func (p *platform) importEntity(wanted format.Entity, value goja.Value, refuse func(why string)) *entity {
	if e, ok := p.held(value).(*entity); ok && e.Kind == wanted.Kind {
		if why := e.misfit(wanted); why != "" {
			refuse(why)
		}
		return e
	}
	_, isFunction := p.held(value).(*function)
	switch t := wanted.Type; {
	case wanted.Kind == format.Table:
		refuse("must be a WebAssembly.Table")
	case wanted.Kind == format.Memory:
		refuse("must be a WebAssembly.Memory")
	case wanted.Mutable, t == format.V128:
		refuse("must be a WebAssembly.Global")
	case t == format.I64 && !goja.IsBigInt(value):
		refuse("must be a BigInt or a WebAssembly.Global")
	case (t == format.I32 || t == format.F32 || t == format.F64) && !goja.IsNumber(value):
		refuse("must be a number or a WebAssembly.Global")
	case t == format.FuncRef && !isFunction && !goja.IsNull(value):
		refuse("must be null, a WebAssembly function or a WebAssembly.Global")
	}
	return p.newEntity(wanted, value)
}

// checkSegments throws for elements that do not fit their table, which wazero leaves out without a word.
func (p *platform) checkSegments(in *instance) {
	for _, segment := range in.Segments {
		offset := segment.Offset(func(index uint32) uint32 {
			value, _ := in.entities[format.Global][index].global.Value()
			return uint32(value)
		})
		if uint64(offset)+uint64(segment.Length) > uint64(len(*in.entities[format.Table][segment.Table].table.elements)) {
			p.fail("RuntimeError", "an element segment does not fit its table")
		}
	}
}

func (p *platform) exports(in *instance) goja.Value {
	values := make([]any, len(in.Exports))
	for i, export := range in.Exports {
		if export.Kind == format.Function {
			values[i] = p.function(in, export.Index).object
			continue
		}
		e := in.entities[export.Kind][export.Index]
		if e.owner == in.inside.Module {
			e.name = export.Name
		}
		values[i] = p.objectOf(e)
	}
	return p.VM.NewArray(values...)
}

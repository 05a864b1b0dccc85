package wasm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/dop251/goja"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/sys"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/wasm/format"
)

// function is an instance's function, as JavaScript sees it.
type function struct {
	platform  *platform
	instance  *instance
	index     uint32
	signature *format.Signature
	object    *goja.Object
	// reference is its funcref, once one was needed.
	reference uintptr
	// idle are the callers with no call under way. A call that comes back through JavaScript needs another.
	idle []*caller
}

type caller struct {
	api.Function
	// slots has the arguments, and then the results.
	slots []uint64
}

// function returns the one function that stands for an index.
func (p *platform) function(in *instance, index uint32) *function {
	f := in.functions[index]
	if f == nil {
		f = &function{platform: p, instance: in, index: index, signature: in.Entities[format.Function][index].Signature}
		f.object = p.Function(strconv.Itoa(int(index)), len(f.signature.Params), f.call)
		p.call("hold", f.object, p.seal(f))
		in.functions[index] = f
	}
	return f
}

func (f *function) call(call goja.FunctionCall) goja.Value {
	p, g, params, results := f.platform, f.instance.group, f.signature.Params, f.signature.Results
	p.refuseVectors(results)
	p.enter()
	defer p.leave()
	var c *caller
	if last := len(f.idle) - 1; last >= 0 {
		c, f.idle[last], f.idle = f.idle[last], nil, f.idle[:last]
	} else {
		c = &caller{f.instance.inside.engine.NewFunction(f.index), make([]uint64, max(len(params), len(results)))}
	}
	for i, t := range params {
		c.slots[i] = p.toWasm(g, t, call.Argument(i))
	}
	if err := c.CallWithStack(background, c.slots); err != nil {
		p.rethrow(err) // the caller is dropped, since its stack may have grown huge
	}
	f.idle = append(f.idle, c)
	switch len(results) {
	case 0:
		return goja.Undefined()
	case 1:
		return p.toJS(g, results[0], c.slots[0])
	}
	values := make([]any, len(results))
	for i, t := range results {
		values[i] = p.toJS(g, t, c.slots[i])
	}
	return p.VM.NewArray(values...)
}

// rethrow throws what ended a call: JavaScript's own exception, or a trap.
func (p *platform) rethrow(err error) {
	if thrown := p.thrown; thrown != nil {
		p.thrown = nil
		panic(thrown)
	}
	trap := cmp.Or(errors.Unwrap(err), err).Error() // without wazero's stack trace
	if trap == "stack overflow" {
		p.Throw("RangeError", "Maximum call stack size exceeded")
	}
	p.fail("RuntimeError", trap)
}

// hostFunction lets WebAssembly call a JavaScript function.
func (p *platform) hostFunction(g *group, signature *format.Signature, target goja.Value) api.GoFunc {
	run, params, results := p.callable(target), signature.Params, signature.Results
	return func(_ context.Context, slots []uint64) {
		defer func() {
			if thrown := recover(); thrown != nil {
				p.thrown = thrown
				panic(sys.NewExitError(1)) // wazero makes text of any other panic
			}
		}()
		p.refuseVectors(results)
		arguments := make([]goja.Value, len(params))
		for i, t := range params {
			arguments[i] = p.toJS(g, t, slots[i])
		}
		result := run(goja.FunctionCall{This: goja.Undefined(), Arguments: arguments})
		values := []goja.Value{result}
		if len(results) > 1 {
			values = p.spread(result, len(results))
		}
		for i, t := range results {
			slots[i] = p.toWasm(g, t, values[i])
		}
	}
}

func (p *platform) spread(iterable goja.Value, length int) (values []goja.Value) {
	p.VM.ForOf(iterable, func(value goja.Value) bool {
		values = append(values, value)
		return true
	})
	if len(values) != length {
		p.Throw("TypeError", fmt.Sprintf("An imported function returned %d values, and the module declares %d", len(values), length))
	}
	return values
}

// refuseVectors throws before a call whose results could not be passed on.
func (p *platform) refuseVectors(types []format.Type) {
	if slices.Contains(types, format.V128) {
		p.Throw("TypeError", noVectors)
	}
}

package wasm

import (
	"math"
	"math/big"

	"github.com/dop251/goja"
	"github.com/tetratelabs/wazero/api"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/wasm/format"
)

const noVectors = "A v128 cannot pass between WebAssembly and JavaScript"

// toWasm converts a value for an instance of a group. It may run the plugin's code, and belongs between enter and leave.
func (p *platform) toWasm(g *group, t format.Type, value goja.Value) uint64 {
	switch t {
	case format.I32:
		return uint64(toUint32(value.ToNumber().ToFloat()))
	case format.I64:
		if !goja.IsBigInt(value) || !value.Export().(*big.Int).IsInt64() {
			value = p.call("toInt64", value)
		}
		return uint64(value.Export().(*big.Int).Int64())
	case format.F32:
		return api.EncodeF32(float32(value.ToNumber().ToFloat()))
	case format.F64:
		return api.EncodeF64(value.ToNumber().ToFloat())
	case format.V128:
		p.Throw("TypeError", noVectors)
	}
	if goja.IsNull(value) {
		return 0
	}
	if t == format.ExternRef {
		return uint64(p.newHandle(g, value))
	}
	f, ok := p.held(value).(*function)
	if !ok {
		p.Throw("TypeError", "Expected null, or a function that a WebAssembly instance exported")
	}
	return uint64(g.referenceTo(f))
}

func toUint32(number float64) uint32 {
	if math.Abs(number) < 1<<62 {
		return uint32(int64(number))
	}
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return 0
	}
	return uint32(int64(math.Mod(number, 1<<32)))
}

// toJS converts a value from an instance of a group.
func (p *platform) toJS(g *group, t format.Type, value uint64) goja.Value {
	switch t {
	case format.I32:
		return p.VM.ToValue(int32(value))
	case format.I64:
		return p.VM.ToValue(big.NewInt(int64(value)))
	case format.F32:
		return p.VM.ToValue(float64(api.DecodeF32(value)))
	case format.F64:
		return p.VM.ToValue(api.DecodeF64(value))
	case format.V128:
		p.Throw("TypeError", noVectors)
	}
	switch {
	case value == 0:
		return goja.Null()
	case t == format.ExternRef:
		return g.root().handles[uintptr(value)]
	}
	at, ok := g.locate(uintptr(value))
	if !ok {
		p.fail("RuntimeError", "a function reference belongs to no instance")
	}
	return p.function(at.instance, at.index).object
}

package wasm

import (
	"context"
	"slices"

	"github.com/dop251/goja"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

const pageSize = 64 << 10

// memory is the bytes of a linear memory. They are on Go's heap, so they
// stay for exactly as long as an instance, a view or any Go code has them.
type memory struct {
	data    []byte
	max     uint64
	machine realm.Machine // may be nil
	// buffer shares data with JavaScript until the memory grows.
	buffer *goja.ArrayBuffer
}

// in returns a context whose next instance gets this memory.
func (m *memory) in(ctx context.Context) context.Context {
	return experimental.WithMemoryAllocator(ctx, m)
}

func (m *memory) Allocate(_, most uint64) experimental.LinearMemory {
	m.data, m.max = []byte{}, most // to wazero and to goja, nil is no memory at all
	return m
}

func (*memory) Free() {}

func (m *memory) Reallocate(size uint64) []byte {
	m.detach()
	if m.machine != nil {
		m.data = m.machine.GrowMemory(m.data, int(size), int(m.max))
	} else {
		m.data = append(m.data, make([]byte, int(size)-len(m.data))...)
	}
	return m.data
}

func (m *memory) detach() {
	if m.buffer != nil {
		m.buffer.Detach()
		m.buffer = nil
	}
}

func (p *platform) buffer(call goja.FunctionCall) goja.Value {
	m := entityOf(call).memory
	if m.buffer == nil || m.buffer.Detached() {
		m.buffer = new(p.VM.NewArrayBuffer(slices.Clip(m.data)))
		for _, method := range []string{"transfer", "transferToFixedLength"} {
			realm.Must(p.VM.ToValue(*m.buffer).(*goja.Object).DefineDataProperty(method, p.script.Get("refuseTransfer"), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		}
	}
	return p.VM.ToValue(*m.buffer)
}

func (p *platform) growMemory(call goja.FunctionCall) goja.Value {
	e, delta := entityOf(call), call.Argument(1).ToInteger()
	before, ok := e.owner.Memory().Grow(uint32(delta))
	if !ok {
		p.Throw("RangeError", "The memory cannot grow past its maximum")
	}
	e.memory.detach() // even when it grew by nothing
	return p.VM.ToValue(before)
}

package wasm

import (
	"bytes"
	"context"
	"runtime/debug"

	"github.com/dop251/goja"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

const pageSize = 64 << 10

// memory is the bytes of a linear memory. They are on Go's heap, so the collector
// counts them, and frees them when neither an instance nor a view is left.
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

func (m *memory) Allocate(_, max uint64) experimental.LinearMemory {
	m.max = max
	return m
}

func (*memory) Free() {}

func (m *memory) Reallocate(size uint64) []byte {
	m.detach()
	if m.data == nil || size > uint64(cap(m.data)) {
		// Allocators grow by a page at a time. Room to spare is not resident until it is used, but the collector counts it.
		room := max(size, min(2*uint64(cap(m.data)), m.max, uint64(debug.SetMemoryLimit(-1))/8*7))
		if m.machine != nil {
			m.machine.Allocating(int(room))
		}
		grown := make([]byte, size, room)
		move(grown, m.data)
		m.data = grown
	}
	m.data = m.data[:size]
	return m.data
}

// move copies into zeros. It touches no page that stays zero, and gives up from as it goes, so that both are never resident at once.
func move(to, from []byte) {
	const step = 16 * pageSize
	var zeros [4096]byte
	for done := 0; done < len(from); done += step {
		part := from[done:min(done+step, len(from))]
		for at := 0; at < len(part); at += len(zeros) {
			if page := part[at : at+len(zeros)]; !bytes.Equal(page, zeros[:]) {
				copy(to[done+at:], page)
			}
		}
		discard(part)
	}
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
		m.buffer = new(p.VM.NewArrayBuffer(m.data[:len(m.data):len(m.data)]))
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

package worker

import (
	"bytes"
	"runtime"
	"runtime/debug"
	"sync"
	"weak"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// GrowMemory doubles the room of a small memory, since allocators grow a page at a time. A large one would use
// up the address space that way, because Go never gives any back. So it moves once more, to the reserve.
func (m *machine) GrowMemory(data []byte, size, most int) []byte {
	heapLimit := int(wire.HeapLimit(m.setup.MemoryLimit))
	if size > cap(data) {
		room, reserved := max(size, min(2*cap(data), most, heapLimit)), false
		if room > heapLimit/6 {
			debug.FreeOSMemory() // Go would clear the pages of garbage, and that makes them resident
			if whole := reservable(min(most, heapLimit)); whole > size && m.reserve.free() {
				room, reserved = whole, true
			}
		}
		m.admit(room)
		grown := make([]byte, size, room)
		move(grown, data)
		data = grown
		if reserved {
			m.reserve.take(data, heapLimit)
		}
	}
	m.reserve.use(data[:size], heapLimit)
	return data[:size]
}

// admit holds the worker to its limit where the host cannot: machine code can fill a memory before the watchdog gets another look.
func (m *machine) admit(bytes int) {
	fits := func() bool { return heldMemory()+uint64(bytes) <= m.watchdog.memoryLimit }
	if hostSeesMemory || fits() {
		return
	}
	debug.FreeOSMemory()
	if !fits() {
		m.link.die(wire.KindOverLimit, m.watchdog.starting.Load)
	}
}

// move copies into zeros. It touches no page that stays zero, and gives up from as it goes, so that both are never resident at once.
func move(to, from []byte) {
	const step = 1 << 20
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

// reserve is the room of the one memory that can grow to the heap's limit in place. What the memory has not
// reached is not resident, but the collector counts it, so the collector's limit is higher by that much.
type reserve struct {
	mu    sync.Mutex
	start weak.Pointer[byte]
}

func (r *reserve) free() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.start.Value() == nil
}

func (r *reserve) take(data []byte, heapLimit int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.start = weak.Make(&data[0])
	runtime.AddCleanup(&data[0], func(start weak.Pointer[byte]) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.start == start {
			debug.SetMemoryLimit(int64(heapLimit))
		}
	}, r.start)
}

// use takes the new size of any memory.
func (r *reserve) use(data []byte, heapLimit int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(data) > 0 && r.start.Value() == &data[0] {
		debug.SetMemoryLimit(int64(heapLimit + cap(data) - len(data)))
	}
}

package worker

import (
	"runtime"
	"runtime/debug"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// machine is the worker as a realm.Machine.
type machine struct{ *worker }

func (m machine) Starting() {
	m.watchdog.starved.Store(true)
	if _, failure := m.ask(wire.Request{Method: wire.StartMachineCode}); failure != nil {
		panic(m.newError(*failure))
	}
}

// Allocating holds the worker to its limit where the host cannot, since the watchdog may not get another look.
func (m machine) Allocating(bytes int) {
	fits := func() bool {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return memory.Sys-memory.HeapReleased+uint64(bytes) <= m.watchdog.memoryLimit
	}
	if hostSeesMemory || fits() {
		return
	}
	if debug.FreeOSMemory(); !fits() {
		m.link.die(wire.KindOverLimit, m.watchdog.starting.Load)
	}
}

func (m machine) LoadCode(key [wire.MachineKeySize]byte) []byte {
	reply, _ := m.ask(wire.Request{Method: wire.LoadMachineCode, Data: key[:]})
	if c := m.running(); len(reply.Data) == 0 && c != nil && c.Op.WaitsForCompiler() {
		c.Timeout = max(c.Timeout, m.setup.MaxBlock())
		m.resumed(c)
	}
	return reply.Data
}

func (m machine) StoreCode(key [wire.MachineKeySize]byte, code []byte) {
	if len(code) > wire.MaxRequest-smallRequest {
		code = nil
	}
	m.ask(wire.Request{Method: wire.StoreMachineCode, Data: append(key[:], code...)})
}

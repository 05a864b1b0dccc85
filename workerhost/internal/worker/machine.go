package worker

import "github.com/pluginhost/pluginhost/workerhost/internal/wire"

// machine is the worker as a realm.Machine.
type machine struct {
	*worker
	reserve reserve
}

func (m *machine) Starting() {
	if _, failure := m.ask(wire.Request{Method: wire.StartMachineCode}); failure != nil {
		panic(m.newError(*failure))
	}
}

func (m *machine) LoadCode(key [wire.MachineKeySize]byte) []byte {
	reply, _ := m.ask(wire.Request{Method: wire.LoadMachineCode, Data: key[:]})
	if c := m.running(); len(reply.Data) == 0 && c != nil && c.Op.WaitsForCompiler() {
		c.Timeout = max(c.Timeout, m.setup.MaxBlock())
		m.resumed(c)
	}
	return reply.Data
}

func (m *machine) StoreCode(key [wire.MachineKeySize]byte, code []byte) {
	if len(code) > wire.MaxRequest-smallRequest {
		code = nil
	}
	_, _ = m.ask(wire.Request{Method: wire.StoreMachineCode, Data: append(key[:], code...)})
}

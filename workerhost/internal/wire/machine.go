package wire

// The requests of a worker that runs WebAssembly. They need no capability.
const (
	// StartMachineCode comes before any runs.
	StartMachineCode = "wasm.start"
	// LoadMachineCode has a key as its data, and is answered with code or with nothing.
	LoadMachineCode = "wasm.load"
	// StoreMachineCode has a key as its data, followed by code unless that is too large.
	StoreMachineCode = "wasm.store"

	// MachineKeySize is the length of a key.
	MachineKeySize = 32
)

// WaitsForCompiler reports whether an operation that has to compile WebAssembly gets the time of a tool call.
// With its usual time, a large module might never get as far as the cache.
func (op Op) WaitsForCompiler() bool { return op == OpLoad || op == OpActivate }

package realm

// Machine is what WebAssembly needs of the process. While its machine code runs, no other goroutine does. Each method may block.
type Machine interface {
	// Starting is told once, before any machine code runs.
	Starting()
	// GrowMemory returns data followed by zeros up to size, and may destroy data. No later size is above most.
	GrowMemory(data []byte, size, most int) []byte
	// LoadCode returns what StoreCode got from an earlier worker of the same plugin, to be run unchecked. After nil, a compilation follows.
	LoadCode(key [32]byte) []byte
	StoreCode(key [32]byte, code []byte)
}

// Package wasmtest makes WebAssembly modules that are too large to keep as files.
package wasmtest

import (
	"bytes"
	"encoding/binary"
)

// Module returns a valid binary with that many functions, each of about 20 bytes a step. It exports the first as "run", which gives steps.
func Module(functions, steps int) []byte {
	// (if (i32.lt_s (i32.load (i32.const 0)) (i32.const 1)) (then (local.set 0 (i32.add (local.get 0) (i32.const 1)))))
	const step = "\x41\x00\x28\x02\x00\x41\x01\x48\x04\x40\x20\x00\x41\x01\x6a\x21\x00\x0b"
	body := sized([]byte("\x01\x01\x7f" + string(bytes.Repeat([]byte(step), steps)) + "\x20\x00\x0b"))
	out := []byte("\x00asm\x01\x00\x00\x00")
	section := func(id byte, count int, item []byte) {
		content := append(binary.AppendUvarint(nil, uint64(count)), bytes.Repeat(item, count)...)
		out = append(append(out, id), sized(content)...)
	}
	section(1, 1, []byte("\x60\x00\x01\x7f"))
	section(3, functions, []byte{0})
	section(5, 1, []byte{0, 1})
	section(7, 1, []byte("\x03run\x00\x00"))
	section(10, functions, body)
	return out
}

func sized(content []byte) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(content))), content...)
}

//go:build !linux

package wasm

// discard leaves garbage to the collector. A worker that counts its own memory would not see it go.
func discard([]byte) {}

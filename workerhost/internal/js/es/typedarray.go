package es

import (
	"runtime"
	"runtime/debug"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

func installTypedArrays(r *realm.Realm) {
	prototype := member(member(r.VM.GlobalObject(), "Uint8Array"), "prototype").Prototype()
	installSort(r, prototype)
	installFastFill(r, prototype)

	// goja stops copying at the end of the buffer, not of the view, and overwrites what lies between.
	wrap(r, prototype, "copyWithin", func(copyWithin native, call goja.FunctionCall) goja.Value {
		size := call.This.ToObject(r.VM).Get("length")
		if size == nil {
			return copyWithin(call)
		}
		length := size.ToInteger()
		position := func(argument int, otherwise int64) int64 {
			if goja.IsUndefined(call.Argument(argument)) {
				return otherwise
			}
			index := call.Argument(argument).ToInteger()
			if index < 0 {
				return max(length+index, 0)
			}
			return min(index, length)
		}
		to, from, end := position(0, 0), position(1, 0), position(2, length)
		call.Arguments = []goja.Value{r.VM.ToValue(to), r.VM.ToValue(from), r.VM.ToValue(min(end, from+length-to))}
		return copyWithin(call)
	})
}

// installFastFill has goja fill the start of a whole large array, and copies that over the rest, which is several times as fast.
func installFastFill(r *realm.Realm, prototype *goja.Object) {
	const (
		start  = 1024     // elements
		cached = 32 << 10 // bytes that stay in the processor's cache
		large  = 8 << 20
	)
	wrap(r, prototype, "fill", func(fill native, call goja.FunctionCall) goja.Value {
		if len(call.Arguments) != 1 || !goja.IsNumber(call.Arguments[0]) {
			return fill(call)
		}
		call.Arguments = []goja.Value{call.Arguments[0], r.VM.ToValue(0), r.VM.ToValue(start)}
		fill(call) // it throws for all but a typed array that has its memory
		var memory []byte
		realm.Must(r.VM.ExportTo(call.This, &memory))
		if len(memory) >= large {
			releaseGarbageOverLimit()
		}
		// Every type of element divides this many bytes, and has filled them.
		for filled := start; filled < len(memory); {
			filled += copy(memory[filled:], memory[:min(filled, cached)])
		}
		return call.This
	})
}

// releaseGarbageOverLimit goes before a new array's pages are first written, which is over before the collector could make room for them.
func releaseGarbageOverLimit() {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if int64(memory.Sys-memory.HeapReleased) > debug.SetMemoryLimit(-1) {
		debug.FreeOSMemory()
	}
}

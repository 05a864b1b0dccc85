package js_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pluginhost/pluginhost/workerhost/internal/js"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

const (
	languageGlobals = `AggregateError Array ArrayBuffer AsyncDisposableStack BigInt BigInt64Array BigUint64Array Boolean
		DataView Date DisposableStack Error EvalError FinalizationRegistry Float16Array Float32Array Float64Array Function
		Infinity Int16Array Int32Array Int8Array Intl Iterator JSON Map Math NaN Number Object Promise Proxy RangeError
		ReferenceError Reflect RegExp Set String SuppressedError Symbol SyntaxError TypeError URIError Uint16Array
		Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet decodeURI decodeURIComponent encodeURI
		encodeURIComponent escape eval globalThis isFinite isNaN parseFloat parseInt undefined unescape`

	platformGlobals = `AbortController AbortSignal Blob Buffer ByteLengthQueuingStrategy CountQueuingStrategy CryptoKey
		CustomEvent DOMException Event EventTarget File FormData Headers Request Response ReadableByteStreamController ReadableStream
		ReadableStreamBYOBReader ReadableStreamBYOBRequest ReadableStreamDefaultController ReadableStreamDefaultReader
		TextDecoder TextDecoderStream TextEncoder TextEncoderStream TransformStream TransformStreamDefaultController URL
		URLSearchParams WebAssembly WritableStream WritableStreamDefaultController WritableStreamDefaultWriter atob btoa clearImmediate
		clearInterval clearTimeout console crypto global performance queueMicrotask reportError self setImmediate
		setInterval setTimeout structuredClone`
)

// A new global is a promise to plugin authors: list it in docs/javascript.md too.
func TestExactGlobals(t *testing.T) {
	global := js.New(realm.Hooks{}).VM.GlobalObject()
	want := slices.Sorted(slices.Values(strings.Fields(languageGlobals + " " + platformGlobals)))
	for _, name := range want { // a part that loads must not add a global either
		if value := global.Get(name); value == nil || value.ExportType() == nil && name != "undefined" {
			t.Errorf("%s has no value", name)
		}
	}
	if diff := cmp.Diff(want, slices.Sorted(slices.Values(global.GetOwnPropertyNames()))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func BenchmarkNew(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		js.New(realm.Hooks{})
	}
}

// BenchmarkFirstUse reads one global of each large part, in a new realm.
func BenchmarkFirstUse(b *testing.B) {
	for _, name := range []string{"setTimeout", "console", "TextDecoder", "Buffer", "URL", "crypto", "EventTarget", "structuredClone", "ReadableStream", "DisposableStack", "WebAssembly"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				js.New(realm.Hooks{}).VM.Get(name)
			}
		})
	}
}

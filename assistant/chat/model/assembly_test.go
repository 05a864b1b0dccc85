package model

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json"
)

// Whatever a server sends, the reply can be sent back to it.
func FuzzAssembly(f *testing.F) {
	f.Add([]byte(`{"choices":[{"delta":{"content":"a","tool_calls":[{"index":0,"id":"a","x":1,"function":{"name":"f","arguments":"{"}}]}}]}
{"choices":[{"delta":{"tool_calls":[{"function":{"arguments":{"a":1}}}]},"finish_reason":"stop"}]}`))
	f.Fuzz(func(t *testing.T, chunks []byte) {
		var reply assembly
		for chunk := range bytes.Lines(chunks) {
			if reply.add(chunk, func(string) {}) != nil {
				return
			}
		}
		if _, err := json.Marshal(reply.finish().Message, lenient()); err != nil {
			t.Fatal(err)
		}
	})
}

package model

import (
	"bytes"
	"fmt"
	"io"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json"
)

// Whatever a server sends, the reply can be sent back to it.
func FuzzAssembly(f *testing.F) {
	f.Add([]byte(`{"choices":[{"delta":{"content":"a","reasoning_details":[{"type":"reasoning.text","text":"a"}],"tool_calls":[{"index":0,"id":"a","x":1,"function":{"name":"f","arguments":"{"}}]}}]}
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

// However a stream is cut into reads, it gives the same chunks and the same end.
func FuzzEvents(f *testing.F) {
	f.Add([]byte(": hi\r\ndata: {\"a\":\r\ndata: 1}\r\n\r\ndata: {}\ndata: [DONE]"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		read := func(source io.Reader) (chunks string) {
			err := readEvents(source, func(chunk []byte) error { chunks += string(chunk) + "|"; return nil })
			return fmt.Sprint(chunks, err)
		}
		if whole, slow := read(bytes.NewReader(stream)), read(iotest.OneByteReader(bytes.NewReader(stream))); whole != slow {
			t.Fatalf("%q, but %q a byte at a time", whole, slow)
		}
	})
}

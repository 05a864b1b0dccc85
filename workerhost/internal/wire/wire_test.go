package wire

import (
	"bufio"
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

func TestCallRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id, sent := rapid.Uint32().Draw(t, "id"), Call{
			Op: Op(rapid.Byte().Draw(t, "op")), Deadline: time.UnixMicro(rapid.Int64().Draw(t, "deadline")),
			Timeout: time.Duration(rapid.Int64().Draw(t, "timeout")), Weight: rapid.Int64().Draw(t, "weight"), WantsProgress: rapid.Bool().Draw(t, "progress"),
			Name: rapid.String().Draw(t, "name"), Arguments: rapid.SliceOf(rapid.Byte()).Draw(t, "arguments"),
		}
		frame, err := Read(bufio.NewReader(bytes.NewReader(AppendCall(nil, id, sent))), MaxFrame)
		got, parseErr := ParseCall(frame.Payload)
		if diff := cmp.Diff(sent, got, cmpopts.EquateEmpty()); diff != "" || err != nil || parseErr != nil || frame.ID != id {
			t.Fatalf("%v, %v, id %d: %s", err, parseErr, frame.ID, diff)
		}
	})
}

func TestFrameOverTheLimitIsRefused(t *testing.T) {
	_, err := Read(bufio.NewReader(bytes.NewReader(Append(nil, KindResult, 1, make([]byte, 11)))), 10)
	if !errors.Is(err, ErrMalformed) {
		t.Fatalf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(AppendCall(nil, 1, Call{Op: OpTool, Name: "run", Arguments: []byte("{}")}))
	f.Add([]byte("a program that prints a banner\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		frame, err := Read(bufio.NewReader(bytes.NewReader(data)), 1<<16)
		if err != nil {
			return
		}
		if !bytes.HasPrefix(data, Append(nil, frame.Kind, frame.ID, frame.Payload)) {
			t.Fatalf("%v is not what %q holds", frame, data)
		}
		if request, err := ParseRequest(frame.Payload); err == nil && !bytes.HasSuffix(frame.Payload, request.Data) {
			t.Fatalf("the data %q is not in %q", request.Data, frame.Payload)
		}
		if call, err := ParseCall(frame.Payload); err == nil && !bytes.HasSuffix(frame.Payload, call.Arguments) {
			t.Fatalf("the arguments %q are not in %q", call.Arguments, frame.Payload)
		}
	})
}

// Package wire is the protocol between the host and a worker process. Both ends
// are the same build, so it has no version.
package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Kind says what a frame's payload is.
type Kind byte

// Frames from the host. The id is that of a call, or of a request for the last two.
const (
	KindSetup  Kind = iota + 1 // a Setup; always first
	KindCall                   // a Call
	KindCancel                 // one byte, an Abort: the call must not start, or else its signal aborts
	KindReply                  // a Reply
	KindRefuse                 // a Failure, as the answer to a request
)

// Frames from the worker. It acknowledges calls in order, each with one of the first three before
// it starts the next, so the host knows which had begun if it dies. Each call ends with one of the first two.
const (
	KindResult    Kind = iota + 32 // the call's value
	KindFailure                    // a Failure
	KindSuspended                  // the call waits on a promise
	KindProgress                   // a Progress of the call
	KindRequest                    // a Request, under an id of its own
	KindAbort                      // the answer to that request is no longer wanted; one still comes
	KindLog                        // a Log
	KindAwake                      // JavaScript is about to run, or still does
	KindIdle                       // none runs until the next KindAwake
	KindMemory                     // the id is the KiB that the worker holds, where the host cannot see that
	KindStuck                      // last words; the id is the unacknowledged call that had begun, or 0
	KindOverLimit                  // last words: the worker holds more memory than it may
)

// PipeSize is what a pipe usually takes without blocking.
const PipeSize = 64 << 10

// MaxFrame bounds every payload. Compiled code is the largest.
const MaxFrame = 96 << 20

const headerSize = 9

// ErrMalformed reports bytes that are not this protocol.
var ErrMalformed = errors.New("malformed frame")

// Frame is one message.
type Frame struct {
	Kind    Kind
	ID      uint32
	Payload []byte
}

// Append adds a frame whose payload is the concatenation of parts.
func Append(buffer []byte, kind Kind, id uint32, parts ...[]byte) []byte {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	buffer = append(buffer, byte(kind))
	buffer = binary.LittleEndian.AppendUint32(buffer, id)
	buffer = binary.LittleEndian.AppendUint32(buffer, uint32(size))
	for _, part := range parts {
		buffer = append(buffer, part...)
	}
	return buffer
}

// Read blocks for the next frame, and refuses one over limit before it allocates for it.
func Read(from *bufio.Reader, limit int) (Frame, error) {
	header, err := from.Peek(headerSize)
	if err != nil {
		return Frame{}, err
	}
	frame, size := parseHeader(header)
	if uint64(size) > uint64(limit) {
		return Frame{}, fmt.Errorf("%w: %d bytes is over the limit", ErrMalformed, size)
	}
	_, _ = from.Discard(headerSize) // Peek has shown that they are there
	frame.Payload = make([]byte, size)
	_, err = io.ReadFull(from, frame.Payload)
	return frame, err
}

// Split takes the first frame off data, which its payload stays a part of.
func Split(data []byte) (frame Frame, rest []byte, err error) {
	if len(data) < headerSize {
		return Frame{}, nil, ErrMalformed
	}
	frame, size := parseHeader(data)
	if data = data[headerSize:]; uint64(size) > uint64(len(data)) {
		return Frame{}, nil, ErrMalformed
	}
	frame.Payload = data[:size:size]
	return frame, data[size:], nil
}

func parseHeader(header []byte) (frame Frame, size uint32) {
	return Frame{Kind: Kind(header[0]), ID: binary.LittleEndian.Uint32(header[1:])}, binary.LittleEndian.Uint32(header[5:])
}

// Prefix adds part with its length before it, so that Cut can take it off again.
func Prefix(buffer, part []byte) []byte {
	return append(binary.AppendUvarint(buffer, uint64(len(part))), part...)
}

// Cut splits data after a part that Prefix wrote.
func Cut(data []byte) (part, rest []byte, err error) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size > uint64(len(data)-n) {
		return nil, nil, ErrMalformed
	}
	return data[n : n+int(size)], data[n+int(size):], nil
}

// Reuse empties a buffer, and lets go of one that a rare large value has grown.
func Reuse(buffer []byte) []byte {
	if cap(buffer) > 256<<10 {
		return nil
	}
	return buffer[:0]
}

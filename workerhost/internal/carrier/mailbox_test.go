package carrier

import (
	"bytes"
	"encoding/binary"
	"testing"

	"pgregory.net/rapid"
)

func pair() (memory []byte, inbox Inbox, outbox Outbox) {
	memory = make([]byte, 2*mailboxSize)
	inbox, _ = ends(memory, true)
	_, outbox = ends(memory, false)
	return memory, inbox, outbox
}

func TestFramesKeepTheirOrderOnBothCarriers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, inbox, outbox := pair()
		var sent, received []byte
		var pipe [][]byte
		readPipe := func(*rapid.T) {
			if len(pipe) > 0 {
				received = append(append(received, inbox.Take()...), pipe[0]...)
				pipe = pipe[1:]
				inbox.Handled()
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"send": func(t *rapid.T) {
				frame := bytes.Repeat(binary.BigEndian.AppendUint32(nil, uint32(len(sent))), rapid.SampledFrom([]int{1, 30, 2000, 5000}).Draw(t, "size"))
				if sent = append(sent, frame...); !outbox.Put(frame) {
					pipe = append(pipe, frame)
				}
			},
			"open":  func(*rapid.T) { inbox.Open() },
			"take":  func(*rapid.T) { received = append(received, inbox.Take()...) },
			"close": func(*rapid.T) { received = append(received, inbox.Close()...) },
			"pipe":  readPipe,
			"": func(t *rapid.T) {
				if inbox.PipeHasMore() != (len(pipe) > 0) {
					t.Fatalf("%d frames are in the pipe, and PipeHasMore says %v", len(pipe), inbox.PipeHasMore())
				}
			},
		})
		for len(pipe) > 0 {
			readPipe(t)
		}
		if received = append(received, inbox.Close()...); !bytes.Equal(received, sent) {
			t.Fatalf("%d bytes were sent, and %d others received", len(sent), len(received))
		}
	})
}

// The other process may write anything to the shared memory, between any two steps.
func FuzzScribbledMemory(f *testing.F) {
	f.Add([]byte{0xff, 0xff, 0xff, 0xff}, []byte{1, 0, 0, 0x80})
	f.Add([]byte{0xf0, 0x3f, 0, 0x80}, []byte{0xff, 0x3f, 0, 0x80, 7})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		memory, inbox, outbox := pair()
		for _, scribble := range [][]byte{first, second} {
			inbox.Open()
			copy(memory, scribble)
			outbox.Put(make([]byte, 100))
			mail := inbox.Take()
			before := bytes.Clone(mail)
			for i := range memory[12:] {
				memory[12+i]++
			}
			if len(mail) > mailboxSize || !bytes.Equal(mail, before) {
				t.Fatal("the mail is not a bounded copy")
			}
		}
		inbox.Close()
	})
}

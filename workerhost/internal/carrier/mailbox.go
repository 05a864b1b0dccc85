// Package carrier moves frames between the host and a worker. A pipe can carry every frame, and wakes its
// reader. On Linux a mailbox in shared memory is a shortcut to a reader that is awake anyway.
package carrier

import (
	"sync/atomic"
	"unsafe"
)

const (
	mailboxSize = 16 << 10
	// open marks a state whose reader will look at the mailbox before it sleeps. The other bits are the length of the mail.
	open = 1 << 31
)

// mailbox is one direction, as it lies in the shared memory. The other process may write anything here at any time.
type mailbox struct {
	state atomic.Uint32
	// piped counts the frames that went by the pipe, and handled those of them that the reader has dealt with.
	piped, handled atomic.Uint32
	mail           [mailboxSize - 12]byte
}

// Outbox is the writer's end of a mailbox. It is for one goroutine at a time, and its zero value takes nothing.
type Outbox struct {
	box   *mailbox
	piped uint32
}

// Inbox is the reader's end. It is for one goroutine at a time, and its zero value stays empty.
//
// Mail is always older than a frame that waits in the pipe, so Take comes before each of those.
type Inbox struct {
	box    *mailbox
	isOpen bool
	taken  uint32
}

// ends splits shared memory into the two directions.
func ends(memory []byte, ofHost bool) (Inbox, Outbox) {
	boxes := (*[2]mailbox)(unsafe.Pointer(unsafe.SliceData(memory)))
	if ofHost {
		return Inbox{box: &boxes[0]}, Outbox{box: &boxes[1]}
	}
	return Inbox{box: &boxes[1]}, Outbox{box: &boxes[0]}
}

// Put delivers one frame. If it reports false, the frame must go by the pipe.
func (o *Outbox) Put(frame []byte) bool {
	box := o.box
	if box == nil {
		return false
	}
	// The second try is for a reader that has just emptied the mailbox.
	for range 2 {
		state := box.state.Load()
		used := int(state &^ open)
		if state&open == 0 || box.handled.Load() != o.piped || used > len(box.mail)-len(frame) {
			break
		}
		copy(box.mail[used:], frame)
		if box.state.CompareAndSwap(state, state+uint32(len(frame))) {
			return true
		}
	}
	o.Piped()
	return false
}

// Piped notes a frame that goes by the pipe, without having been offered to Put.
func (o *Outbox) Piped() {
	if o.box != nil {
		o.piped++
		o.box.piped.Store(o.piped)
	}
}

// Exists reports whether there is shared memory.
func (i *Inbox) Exists() bool { return i.box != nil }

// Open lets mail in. Close must follow before the reader sleeps.
func (i *Inbox) Open() {
	if i.box != nil && !i.isOpen {
		i.isOpen, i.taken = true, 0
		i.box.state.Store(open)
	}
}

// Take returns a copy of the frames that have come, or nil.
func (i *Inbox) Take() []byte {
	if !i.isOpen {
		return nil
	}
	state := i.box.state.Load()
	mail := i.copyUpTo(state)
	if mail != nil && i.box.state.CompareAndSwap(state, open) {
		i.taken = 0
	}
	return mail
}

// Close lets no more mail in, and returns a copy of the last.
func (i *Inbox) Close() []byte {
	if !i.isOpen {
		return nil
	}
	i.isOpen = false
	return i.copyUpTo(i.box.state.Swap(0))
}

func (i *Inbox) copyUpTo(state uint32) []byte {
	end := min(state&^open, uint32(len(i.box.mail)))
	if end <= i.taken {
		return nil
	}
	mail := append([]byte(nil), i.box.mail[i.taken:end]...)
	i.taken = end
	return mail
}

// Handled notes that a frame from the pipe has been dealt with.
func (i *Inbox) Handled() {
	if i.box != nil {
		i.box.handled.Add(1)
	}
}

// PipeHasMore reports that a frame is on its way by the pipe, so that no mail can come before it is handled.
func (i *Inbox) PipeHasMore() bool { return i.box == nil || i.box.piped.Load() != i.box.handled.Load() }

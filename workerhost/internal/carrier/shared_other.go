//go:build !linux

package carrier

import "os"

// Shared has no memory here, so every frame goes by the pipes.
type Shared struct {
	Inbox  Inbox
	Outbox Outbox
}

// Share makes nothing.
func Share() (Shared, []*os.File) { return Shared{}, nil }

// Release has nothing to free.
func (*Shared) Release() {}

// Inherited returns ends that carry nothing.
func Inherited() (Inbox, Outbox) { return Inbox{}, Outbox{} }

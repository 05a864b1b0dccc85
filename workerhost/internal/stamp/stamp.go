// Package stamp tells that a file has not changed, without reading it.
package stamp

import (
	"fmt"
	"time"
)

// Stamp is what the file system says of a path, after symbolic links. It is zero if there is nothing there.
type Stamp struct {
	Kind              Kind
	Size              int64
	device, inode     uint64
	modified, changed int64 // nanoseconds
}

// Kind is what a path leads to.
type Kind uint8

// The kinds.
const (
	Other Kind = iota
	File
	Directory
)

// Settled reports whether the file system's clock has ticked since the stamp. Until then, a change might not alter it.
func (s Stamp) Settled() bool {
	tick := 25 * time.Millisecond
	if s.changed%int64(time.Millisecond) == 0 {
		tick = 2 * time.Second // the file system keeps coarse times
	}
	return time.Since(time.Unix(0, s.changed)) > tick
}

// String is for keeping a stamp, to compare it later.
func (s Stamp) String() string {
	return fmt.Sprintf("%x.%x.%x.%x.%x", s.Size, s.device, s.inode, s.modified, s.changed)
}

//go:build !linux

package carrier

import "os"

// Pipe is one end of a pipe.
type Pipe struct{ *os.File }

// NewPipe takes a file.
func NewPipe(file *os.File) Pipe { return Pipe{file} }

// TryWrite writes nothing, since a write here could block.
func (Pipe) TryWrite([]byte) (written int) { return 0 }

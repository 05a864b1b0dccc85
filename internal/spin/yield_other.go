//go:build !linux

package spin

import "io"

const canYield = false

func yield() {}

// NewReader returns source, since nothing polls here.
func NewReader(source Source, _ func() bool) io.Reader { return source }

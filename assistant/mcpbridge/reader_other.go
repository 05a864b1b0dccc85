//go:build !unix

package mcpbridge

import "io"

// readerGone cannot tell here, so the next write finds out.
func readerGone(io.Writer) bool { return false }

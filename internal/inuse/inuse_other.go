//go:build !windows

package inuse

// Is is never true here: an open file can be read, replaced and deleted.
func Is(error) bool { return false }

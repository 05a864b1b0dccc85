//go:build !linux

package killtest

// Main does nothing: the tests that start children run on Linux only.
func Main(func(args []string) error) {}

//go:build !linux

package digest

// watch is never started here, so every check sweeps.
type watch struct{}

func startWatch(map[string]entry) *watch { return nil }

func (*watch) quiet() bool { return false }

func (*watch) close() {}

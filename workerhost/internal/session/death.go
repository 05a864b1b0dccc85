package session

import (
	"bytes"
	"fmt"
	"slices"
)

// reap blocks until the process is gone, and says in a sentence what ended it.
func (s *Session) reap() error {
	stderr, state := s.process.Reap()
	said := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return bytes.Contains(stderr, []byte(phrase)) })
	}
	switch {
	case said("stack overflow", "stack exceeds"):
		return fmt.Errorf("%w: stack overflow, from recursion or nesting that is too deep", ErrCrashed)
	case said("out of memory", "cannot allocate memory", "len out of range", "cap out of range", "too large"):
		return s.overMemory()
	case said("panic", "fatal error"):
		return fmt.Errorf("%w: the JavaScript engine failed on its code", ErrCrashed)
	default:
		return fmt.Errorf("%w: its worker process ended (%s)", ErrCrashed, state)
	}
}

func (s *Session) overMemory() error {
	err := fmt.Errorf("%w: %w of %d MB", ErrCrashed, ErrMemory, s.setup.MemoryLimit>>20)
	if s.requests.compiling.Load() {
		return fmt.Errorf("%w while it compiled WebAssembly, so that module needs a higher limit", err)
	}
	return err
}

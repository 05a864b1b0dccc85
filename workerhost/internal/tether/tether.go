// Package tether has a child process killed when this one ends, even by SIGKILL. It is for a child that would not notice by itself.
package tether

import "sync"

// Tether ties a process at most once. The zero value is ready, and it is safe for concurrent use.
type Tether struct {
	once    sync.Once
	release func()
	err     error
}

// Tie is the function Tie, unless Tie or Release came before.
func (t *Tether) Tie(leader int) error {
	t.once.Do(func() { t.release, t.err = Tie(leader) })
	return t.err
}

// Release may kill the process. Call it once, before the process is reaped and its id is free for another.
func (t *Tether) Release() {
	t.once.Do(func() {})
	if t.release != nil {
		t.release()
	}
}

// Package inuse waits for files that another program has open. Windows will not replace, move or delete those,
// and a second sidecar or a virus scanner opens them all the time, for a moment.
package inuse

import (
	"math/rand/v2"
	"os"
	"time"
)

const patience = 2 * time.Second

// Retry calls step until its file is free, for about two seconds at most.
func Retry(step func() error) error {
	err := step()
	if !Is(err) {
		return err
	}
	for end := time.Now().Add(patience); Is(err) && time.Now().Before(end); err = step() {
		time.Sleep(rand.N(10 * time.Millisecond))
	}
	return err
}

// Rename is os.Rename with Retry.
func Rename(from, to string) error { return Retry(func() error { return os.Rename(from, to) }) }

// RemoveAll is os.RemoveAll with Retry.
func RemoveAll(path string) error { return Retry(func() error { return os.RemoveAll(path) }) }

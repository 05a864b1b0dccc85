package process

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyAbandonedDirectoriesAreRemoved(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	live, liveErr := makeTemp()
	abandoned, abandonedErr := makeTemp()
	foreign, old := filepath.Join(os.TempDir(), tempPrefix+"notes"), time.Now().Add(-2*abandonedAfter)
	if err := errors.Join(liveErr, abandonedErr, os.Mkdir(foreign, 0o700), os.Chtimes(abandoned, old, old), os.Chtimes(foreign, old, old)); err != nil {
		t.Fatal(err)
	}
	removeAbandoned()
	for dir, kept := range map[string]bool{live: true, foreign: true, abandoned: false} {
		if _, err := os.Stat(dir); (err == nil) != kept {
			t.Errorf("%s kept: %v", dir, !kept)
		}
	}
}

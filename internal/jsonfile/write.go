package jsonfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/pluginhost/pluginhost/internal/inuse"
)

const lockTimeout = 30 * time.Second

// Lock takes the exclusive lock that guards path against other goroutines and
// processes. It blocks for at most 30 seconds.
func Lock(path string) (unlock func(), err error) {
	dir, name := filepath.Split(path)
	if err := os.MkdirAll(filepath.Clean(dir), 0o755); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(dir, "."+name+".lock"))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s for writing: %w", path, err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// WriteFile replaces a file atomically and durably. An existing file keeps its
// mode, and a new one gets perm. A symbolic link is written through.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		return replace(target, data)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := replace(path, data); err != nil {
		return err
	}
	return os.Chmod(path, perm)
}

func replace(path string, data []byte) error {
	return inuse.Retry(func() error { return atomic.WriteFile(path, bytes.NewReader(data)) })
}

// Save replaces a file with v as indented JSON, as WriteFile does.
func Save(path string, v any, perm fs.FileMode) error {
	data, err := json.Marshal(v, jsontext.WithIndent("  "), json.Deterministic(true))
	if err != nil {
		return err
	}
	return WriteFile(path, append(data, '\n'), perm)
}

// Update loads a file, lets change edit the value and saves it, all under the
// lock. A missing file starts as the zero value. A malformed one, or an error
// from change, leaves the file as it is.
func Update[T any](path string, perm fs.FileMode, change func(*T) error) error {
	unlock, err := Lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	var value T
	if err := Load(path, &value); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := change(&value); err != nil {
		return err
	}
	return Save(path, value, perm)
}

// Package boltstore is durable storage for plugins: one bbolt file for each.
package boltstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/pluginhost/pluginhost/internal/inuse"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// itemsBucket names the format. Its sequence number is the bytes in use.
var itemsBucket = []byte("items.v1")

const lockTimeout = 4 * time.Second

// Store is a workerhost.Storage. A write is on the disk when it returns. Files
// are open only during a request, so several processes may share the folder.
type Store struct {
	dir string
	// damaged has the fs.FileInfo of each path on which bbolt panicked. Every
	// such panic can leak a mapping, so the file is left alone until it changes.
	damaged sync.Map
}

var _ workerhost.Storage = (*Store)(nil)

// New returns the store in a folder, which is made at the first write.
func New(dir string) *Store { return &Store{dir: dir} }

// Get returns the value of a key.
func (s *Store) Get(ctx context.Context, pluginID, key string) (value string, found bool, err error) {
	err = s.view(ctx, pluginID, func(items *bbolt.Bucket) error {
		stored, exists := lookUp(items, key)
		value, found = string(stored), exists
		return nil
	})
	return value, found, err
}

// Keys returns a plugin's keys.
func (s *Store) Keys(ctx context.Context, pluginID string) (keys []string, err error) {
	err = s.view(ctx, pluginID, func(items *bbolt.Bucket) error {
		return items.ForEach(func(key, _ []byte) error {
			keys = append(keys, string(key))
			return nil
		})
	})
	return keys, err
}

// Set stores a value, within the quota.
func (s *Store) Set(ctx context.Context, pluginID, key, value string) error {
	return s.update(ctx, pluginID, func(items *bbolt.Bucket) error {
		used := usedWithout(items, key) + uint64(len(key)+len(value))
		if used > workerhost.StorageQuota {
			return fmt.Errorf("%w: a plugin may store %d MiB, so delete something first", workerhost.ErrQuotaExceeded, workerhost.StorageQuota>>20)
		}
		return errors.Join(items.Put([]byte(key), []byte(value)), items.SetSequence(used))
	})
}

// Delete removes a key, if it is there.
func (s *Store) Delete(ctx context.Context, pluginID, key string) error {
	return s.update(ctx, pluginID, func(items *bbolt.Bucket) error {
		return errors.Join(items.SetSequence(usedWithout(items, key)), items.Delete([]byte(key)))
	})
}

// Drop deletes a plugin's file.
func (s *Store) Drop(_ context.Context, pluginID string) error {
	path, err := s.path(pluginID)
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// lookUp tells an empty value from none, which Bucket.Get does not promise.
func lookUp(items *bbolt.Bucket, key string) (value []byte, found bool) {
	at, value := items.Cursor().Seek([]byte(key))
	if !bytes.Equal(at, []byte(key)) {
		return nil, false
	}
	return value, true
}

func usedWithout(items *bbolt.Bucket, key string) uint64 {
	if value, found := lookUp(items, key); found {
		return items.Sequence() - uint64(len(key)+len(value))
	}
	return items.Sequence()
}

func (s *Store) path(pluginID string) (string, error) {
	return filepath.Join(s.dir, pluginID+".db"), pluginsdk.CheckID(pluginID)
}

func (s *Store) view(ctx context.Context, pluginID string, read func(*bbolt.Bucket) error) error {
	err := s.transact(ctx, pluginID, false, read)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (s *Store) update(ctx context.Context, pluginID string, write func(*bbolt.Bucket) error) error {
	err := s.transact(ctx, pluginID, true, write)
	if errors.Is(err, fs.ErrNotExist) {
		if err = s.create(pluginID); err == nil {
			err = s.transact(ctx, pluginID, true, write)
		}
	}
	return err
}

// create makes the file under another name first, because bbolt cannot open one that a crash left half made.
func (s *Store) create(pluginID string) error {
	path, _ := s.path(pluginID) // transact has checked the id
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	unlock, err := jsonfile.Lock(filepath.Join(s.dir, "create"))
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	draft := filepath.Join(s.dir, ".draft")
	_ = os.Remove(draft)
	db, err := bbolt.Open(draft, 0o600, nil)
	if err != nil {
		return err
	}
	err = db.Update(func(tx *bbolt.Tx) error {
		_, err := tx.CreateBucket(itemsBucket)
		return err
	})
	if err = errors.Join(err, db.Close()); err != nil {
		return err
	}
	return inuse.Rename(draft, path)
}

func (s *Store) transact(ctx context.Context, pluginID string, writes bool, use func(*bbolt.Bucket) error) (err error) {
	path, err := s.path(pluginID)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	errDamaged := func() error {
		return fmt.Errorf("the storage of %s is damaged: restore %s, or delete it to start afresh", pluginID, path)
	}
	if seen, ok := s.damaged.Load(path); ok && jsonfile.Unchanged(seen.(fs.FileInfo), info) {
		return errDamaged()
	}
	// bbolt panics at a damaged page, and reads past the end of a file that was cut short.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			s.damaged.Store(path, info)
			err = errDamaged()
		}
	}()
	db, err := open(ctx, path, writes)
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("the storage of %s is held by another process", pluginID)
	case errors.Is(err, bolterrors.ErrInvalid), errors.Is(err, bolterrors.ErrChecksum):
		return errDamaged()
	case err != nil:
		return fmt.Errorf("cannot open %s: %w", path, err)
	}
	defer db.Close()
	run := db.View
	if writes {
		run = db.Update
	}
	return run(func(tx *bbolt.Tx) error {
		items := tx.Bucket(itemsBucket)
		if items == nil {
			return fmt.Errorf("the storage of %s was written by a newer version: upgrade to read it", pluginID)
		}
		return use(items)
	})
}

// open waits for the file's lock. bbolt's own wait looks every 50 ms, and so
// misses the gaps between the writes of a busy process.
func open(ctx context.Context, path string, writes bool) (db *bbolt.DB, err error) {
	var file *os.File
	defer func() {
		if damage := recover(); damage != nil {
			abandon(file)
			panic(damage)
		}
	}()
	options := &bbolt.Options{
		ReadOnly: !writes, Timeout: time.Nanosecond,
		OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(name, flag&^os.O_CREATE, mode)
			return file, err
		},
	}
	for deadline := time.Now().Add(lockTimeout); ; time.Sleep(time.Millisecond) {
		if err := ctx.Err(); err != nil {
			return nil, err // a write must not land after its call has been answered
		}
		if db, err = bbolt.Open(path, 0o600, options); !errors.Is(err, bolterrors.ErrTimeout) || time.Now().After(deadline) {
			return db, err
		}
	}
}

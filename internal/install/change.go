package install

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/pluginhost/pluginhost/internal/inuse"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// What a work folder may hold.
const (
	staged  = "new"
	parked  = "old"
	removed = "removed"
)

// exchangeFolders is a variable so that tests can stand in a file system that lacks it.
var exchangeFolders = exchange

// Tx is a Store whose lock is held.
type Tx[R any] struct{ Store[R] }

// Change runs change under the Store's lock, after tidying what a crash left.
// Each call of a Tx method is atomic by itself.
func (s Store[R]) Change(change func(Tx[R]) error) error {
	unlock, err := jsonfile.Lock(s.workRoot())
	if err != nil {
		return err
	}
	defer unlock()
	tx := Tx[R]{s}
	unfinished, _ := os.ReadDir(s.workRoot())
	for _, work := range unfinished {
		if err := tx.settle(work.Name()); err != nil {
			return fmt.Errorf("cannot finish an interrupted change of %s: %w", work.Name(), err)
		}
	}
	return change(tx)
}

// Recover tidies what a crash left. If there is nothing, it neither locks nor writes.
func (s Store[R]) Recover() error {
	if unfinished, _ := os.ReadDir(s.workRoot()); len(unfinished) == 0 {
		return nil
	}
	return s.Change(func(Tx[R]) error { return nil })
}

// Put installs or replaces a folder. fill writes its files into an empty folder
// that no reader sees; if it fails, nothing changes.
func (tx Tx[R]) Put(id string, record R, fill func(dir string) error) (err error) {
	if !validID(id) {
		return fmt.Errorf("%q cannot be a folder's name", id)
	}
	serial := rand.Text()
	records := map[string]R{serial: record}
	oldSerial, oldRecord, err := tx.current(id)
	upgrade := err == nil
	switch {
	case upgrade:
		records[oldSerial] = oldRecord
	case !errors.Is(err, ErrNotInstalled) && !errors.Is(err, ErrReplaced):
		return err
	case exists(tx.Dir(id)):
		return fmt.Errorf("%w: move %s elsewhere first", ErrOccupied, tx.Dir(id))
	}

	defer func() { err = errors.Join(err, tx.settle(id)) }()
	stage := tx.work(id, staged)
	if err := os.MkdirAll(stage, 0o755); err != nil {
		return err
	}
	if err := fill(stage); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(stage, SerialFile), []byte(serial), 0o644); err != nil {
		return err
	}
	if err := flushTree(stage); err != nil {
		return err
	}
	if err := tx.writeLedger(id, records); err != nil {
		return err
	}
	if upgrade {
		if err := exchangeFolders(stage, tx.Dir(id)); !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
		// Where folders cannot be exchanged, the id is absent until the next rename, or until settle undoes this one.
		if err := inuse.Rename(tx.Dir(id), tx.work(id, parked)); err != nil {
			return err
		}
	}
	return inuse.Rename(stage, tx.Dir(id))
}

// Save replaces the record of an installed folder.
func (tx Tx[R]) Save(id string, record R) error {
	serial, _, err := tx.current(id)
	if err != nil {
		return err
	}
	return errors.Join(tx.writeLedger(id, map[string]R{serial: record}), inuse.RemoveAll(tx.work(id, "")))
}

// Remove forgets an id, and reports whether it deleted a folder. It never
// deletes one that the Store did not make.
func (tx Tx[R]) Remove(id string) (deleted bool, err error) {
	switch _, err := tx.Get(id); {
	case !validID(id):
		return false, nil
	case errors.Is(err, ErrNotInstalled), errors.Is(err, ErrReplaced):
		return false, removeFile(tx.ledgerPath(id))
	case err != nil:
		return false, err
	}
	if err := os.MkdirAll(tx.work(id, ""), 0o755); err != nil {
		return false, err
	}
	err = inuse.Rename(tx.Dir(id), tx.work(id, removed))
	return err == nil, errors.Join(err, tx.settle(id))
}

func (tx Tx[R]) work(id, name string) string { return filepath.Join(tx.workRoot(), id, name) }

// settle ends a change wherever it stopped: after its last step, at an error or
// in a crash. It may itself be interrupted and run again.
func (tx Tx[R]) settle(id string) error {
	if !exists(tx.Dir(id)) && exists(tx.work(id, parked)) && exists(tx.work(id, staged)) {
		if err := inuse.Rename(tx.work(id, parked), tx.Dir(id)); err != nil {
			return err
		}
	}
	// The rename must be on disk before what it made obsolete is deleted.
	flushDir(tx.Root)
	serial, record, err := tx.current(id)
	switch {
	case err == nil:
		err = tx.writeLedger(id, map[string]R{serial: record})
	case errors.Is(err, ErrNotInstalled), errors.Is(err, ErrReplaced):
		err = removeFile(tx.ledgerPath(id))
	}
	if err != nil {
		return err
	}
	if tx.AfterRemove != nil && exists(tx.work(id, removed)) && !exists(tx.Dir(id)) {
		if err := tx.AfterRemove(id); err != nil {
			return err
		}
	}
	return inuse.RemoveAll(tx.work(id, ""))
}

// writeLedger goes through the work folder, so that a crash leaves no stray file elsewhere.
func (tx Tx[R]) writeLedger(id string, records map[string]R) error {
	data, err := json.Marshal(ledger[R]{Records: records}, json.Deterministic(true))
	if err != nil {
		return err
	}
	if len(data) > jsonfile.MaxSize {
		return fmt.Errorf("the record of %s would be over %d MiB", id, jsonfile.MaxSize>>20)
	}
	draft := tx.work(id, "ledger")
	if err := jsonfile.WriteFile(draft, data, 0o644); err != nil {
		return err
	}
	if err := inuse.Rename(draft, tx.ledgerPath(id)); err != nil {
		return err
	}
	flushDir(filepath.Dir(tx.ledgerPath(id)))
	return nil
}

func removeFile(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

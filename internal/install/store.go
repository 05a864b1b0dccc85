// Package install puts folders in place, replaces and removes them, so that a
// reader who takes no lock, and a process that starts after a crash, finds the
// old state or the new one.
//
// Each change takes effect with one rename of a folder. The folder holds a random
// serial, and its record is filed under that serial outside it. So the record
// changes with the same rename, and a folder cannot bring a record of its own.
//
//	ROOT/ID/.sidecar-install    the serial
//	ROOT/.@installs/ID.json     the record; during an upgrade, both records
//	ROOT/.@installs/work/ID/    exists only while a change is unfinished
package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

const (
	// SerialFile is the one file that a Store adds to a folder.
	SerialFile = ".sidecar-install"
	// ledgerDir has a character that ids do not.
	ledgerDir = ".@installs"
)

var (
	// ErrNotInstalled means that the Store did not make a folder of that name.
	ErrNotInstalled = errors.New("not installed")
	// ErrReplaced means that another folder stands where the Store made one.
	ErrReplaced = errors.New("its folder is not the one that was installed")
	// ErrOccupied means that a folder which the Store did not make is in the way.
	ErrOccupied = errors.New("a folder that was not installed is in the way")
)

// Store keeps folders, each with a record of type R. Any number of goroutines
// and processes may use the same Root.
type Store[R any] struct {
	Root string
	// AfterRemove, if set, drops whatever else belonged to a removed folder.
	// After a crash it is called again, until it has succeeded once.
	AfterRemove func(id string) error
}

type ledger[R any] struct {
	jsonfile.Version1
	Records map[string]R `json:"installs"`
}

// Dir is where the folder of that id stands.
func (s Store[R]) Dir(id string) string { return filepath.Join(s.Root, id) }

func (s Store[R]) ledgerPath(id string) string { return filepath.Join(s.Root, ledgerDir, id+".json") }
func (s Store[R]) workRoot() string            { return filepath.Join(s.Root, ledgerDir, "work") }

func validID(id string) bool {
	return filepath.IsLocal(id) && id != "." && len(id) <= 200 && !strings.ContainsAny(id, "/\\@\x00")
}

// Knows reports whether there is a record of id, even one whose folder is gone.
func (s Store[R]) Knows(id string) bool { return validID(id) && exists(s.ledgerPath(id)) }

// Get returns a folder's record. For a folder that was never installed it costs one failed stat.
func (s Store[R]) Get(id string) (R, error) {
	_, record, err := s.current(id)
	return record, err
}

func (s Store[R]) current(id string) (serial string, record R, err error) {
	if !s.Knows(id) {
		return "", record, ErrNotInstalled
	}
	for {
		serial, present, err := s.readSerial(id)
		if err != nil {
			return "", record, err
		}
		records, err := s.readLedger(id)
		if err != nil {
			return "", record, err
		}
		if !present || len(records) == 0 {
			return "", record, ErrNotInstalled
		}
		if found, ok := records[serial]; ok {
			return serial, found, nil
		}
		// A change may have finished between the two reads.
		if again, stillPresent, _ := s.readSerial(id); stillPresent && again == serial {
			return "", record, ErrReplaced
		}
	}
}

// readSerial gives "" for a folder that has none.
func (s Store[R]) readSerial(id string) (serial string, folderExists bool, err error) {
	info, err := os.Lstat(s.Dir(id))
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	} else if err != nil || !info.IsDir() {
		return "", true, err
	}
	content, err := jsonfile.ReadFile(filepath.Join(s.Dir(id), SerialFile), 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return string(content), true, err
}

func (s Store[R]) readLedger(id string) (map[string]R, error) {
	var stored ledger[R]
	err := jsonfile.Load(s.ledgerPath(id), &stored)
	switch _, newer := errors.AsType[*jsonfile.NewerError](err); {
	case newer:
		return nil, err
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && len(stored.Records) == 0:
		err = fmt.Errorf("%s holds no record", s.ledgerPath(id))
	}
	if err != nil {
		return nil, fmt.Errorf("%w; restore that file, or delete it and the folder %s, and install again", err, s.Dir(id))
	}
	return stored.Records, nil
}

// IDs lists the ids that the Store knows.
func (s Store[R]) IDs() ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(s.Root, ledgerDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var ids []string
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			ids = append(ids, id)
		}
	}
	return ids, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

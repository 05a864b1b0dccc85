// Package grants keeps what people have granted to plugins, in the data
// directory, and the secrets, in the state directory. The rules are in package policy.
package grants

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
)

// Store reads its files at each use, so several processes may share them.
type Store struct{ DataDir, StateDir string }

type grantsFile struct {
	jsonfile.Version1
	Plugins map[string]policy.Grant `json:"plugins"`
}

func (s Store) grantsPath() string { return filepath.Join(s.DataDir, "grants.json") }

// SignerOf is the signer of a policy.Request. The receipt is nil for a folder that was dropped in.
func SignerOf(receipt *pack.Receipt) string {
	if receipt == nil || receipt.Signer == nil {
		return ""
	}
	return receipt.Signer.Key.String()
}

// Snapshot is the grants file at one moment.
type Snapshot struct {
	store  Store
	grants map[string]policy.Grant
	err    error
	// confirmed is set once Renew has read the file a second time.
	confirmed bool
}

// Read never fails: a file that is missing or damaged grants nothing.
func (s Store) Read() Snapshot {
	var file grantsFile
	if err := jsonfile.Load(s.grantsPath(), &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Snapshot{store: s, err: fmt.Errorf("nothing is granted while the grants file cannot be read: %w", err)}
	}
	return Snapshot{store: s, grants: file.Plugins}
}

// Grant returns a plugin's grant, which is zero if it has none.
func (s Snapshot) Grant(id string) (policy.Grant, error) { return s.grants[id], s.err }

// Record replaces a plugin's grant with what change makes of it, under the file's lock. A damaged file stays as it is.
func (s Store) Record(id string, change func(old policy.Grant) (policy.Grant, error)) error {
	return jsonfile.Update(s.grantsPath(), 0o644, func(file *grantsFile) (err error) {
		if file.Plugins == nil {
			file.Plugins = map[string]policy.Grant{}
		}
		file.Plugins[id], err = change(file.Plugins[id])
		return err
	})
}

// Remove deletes a plugin's secrets and its grant, and reports whether it had any. If it had none, nothing is written.
func (s Store) Remove(id string) (had bool, err error) {
	had, secretsErr := s.removeSecrets(id)
	snapshot := s.Read()
	if snapshot.err != nil {
		// A repair must not bring back what was revoked meanwhile.
		if text, err := jsonfile.ReadFile(s.grantsPath(), jsonfile.MaxSize); err != nil || bytes.Contains(jsonfile.UTF8(text), []byte(id)) {
			return had, errors.Join(secretsErr, fmt.Errorf("%w; repair or delete it, then try again", snapshot.err))
		}
	}
	if _, granted := snapshot.grants[id]; !granted {
		return had, secretsErr
	}
	return true, errors.Join(secretsErr, jsonfile.Update(s.grantsPath(), 0o644, func(file *grantsFile) error {
		delete(file.Plugins, id)
		return nil
	}))
}

package pack

import (
	"errors"
	"fmt"

	"github.com/pluginhost/pluginhost/internal/install"
)

var (
	// ErrOtherSigner refuses an upgrade that would hand a plugin's config and storage to someone else.
	ErrOtherSigner = errors.New("an upgrade must have the same signer")
	// ErrOccupied refuses to replace a folder that was dropped in, which may be its author's only copy.
	ErrOccupied = install.ErrOccupied
)

// Store is a folder of plugins, of which some were installed and others dropped
// in by hand. Every change is atomic, and several processes may share it.
type Store struct{ folders install.Store[*Receipt] }

// NewStore touches no file. forget, if not nil, drops what else belonged to a
// plugin whose folder was deleted; after a crash it is called again.
func NewStore(dir string, forget func(id string) error) *Store {
	return &Store{install.Store[*Receipt]{Root: dir, AfterRemove: forget}}
}

// Recover tidies up after a process that died during a change. If none did, it writes nothing.
func (s *Store) Recover() error { return s.folders.Recover() }

// Receipt returns what was recorded when a plugin was installed, or nil for a
// folder that was dropped in. It takes no lock.
func (s *Store) Receipt(id string) (*Receipt, error) {
	receipt, err := s.folders.Get(id)
	switch {
	case errors.Is(err, install.ErrNotInstalled):
		return nil, nil
	case errors.Is(err, install.ErrReplaced):
		return nil, fmt.Errorf(`%w: %w; "sidecar plugin uninstall %s" forgets the package and leaves this folder in place`, ErrChanged, err, id)
	}
	return receipt, err
}

// Install adds or upgrades a plugin, and returns the receipt that it replaced,
// if any. An unsigned package must say "dev": true. On failure nothing changes.
// ready, if not nil, sees the unpacked files just before they are put in place, and may refuse.
func (s *Store) Install(p *Package, ready func(dir string, upgrade bool) error) (previous *Receipt, err error) {
	id := p.Manifest.ID
	if p.Signer == nil && !p.Manifest.Dev {
		return nil, fmt.Errorf(`%w: to install a folder, set "dev": true in its plugin.json, or else sign it with "sidecar plugin pack"`, ErrUnsigned)
	}
	receipt := &Receipt{Version: p.Manifest.Version, Digest: p.Digest, Signer: p.Signer, Files: p.files.Sums()}
	err = s.folders.Change(func(tx install.Tx[*Receipt]) error {
		// Put reports a record that cannot be read, and a folder that is not ours.
		previous, _ = tx.Get(id)
		if previous != nil && !sameSigner(previous.Signer, p.Signer) {
			return fmt.Errorf("%w: the installed %s is %s, and this one is %s; to switch, uninstall it first, which drops its config and storage",
				ErrOtherSigner, id, origin(previous.Signer), origin(p.Signer))
		}
		return tx.Put(id, receipt, func(dir string) error {
			if err := p.files.Extract(dir); err != nil || ready == nil {
				return err
			}
			return ready(dir, previous != nil)
		})
	})
	return previous, err
}

// Uninstall deletes a plugin's folder if Install made it, and reports whether it did.
func (s *Store) Uninstall(id string) (deleted bool, err error) {
	if !s.folders.Knows(id) {
		return false, nil
	}
	err = s.folders.Change(func(tx install.Tx[*Receipt]) error {
		deleted, err = tx.Remove(id)
		return err
	})
	return deleted, err
}

func sameSigner(a, b *Signer) bool { return a == b || a != nil && b != nil && a.Key == b.Key }

func origin(signer *Signer) string {
	if signer == nil {
		return "an unsigned folder"
	}
	return "signed by " + signer.String()
}

package extensions

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Installed says what InstallPlugin did.
type Installed struct {
	ID, Version string
	// Origin says who signed it, or that it is a dev folder.
	Origin string
	// Replaced is the version that was there before, if any.
	Replaced string
	// Unsupported, if set, is why the assistant will not load it.
	Unsupported error
}

// ReadPackage reads a signed package, which must be from a trusted key, or a folder.
func (m *Manager) ReadPackage(path string) (*pack.Package, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return pack.ReadFolder(path, m.config.DataDir, m.config.StateDir)
	}
	return pack.ReadArchive(path, m.keys)
}

// InstallPlugin puts a package in the data directory if it compiles. A new plugin is
// disabled, and none of its code runs. An upgrade keeps its config, storage and listing.
func (m *Manager) InstallPlugin(ctx context.Context, by Actor, p *pack.Package) (Installed, error) {
	id := p.Manifest.ID
	previous, err := m.packages.Install(p, func(dir string, upgrade bool) error {
		if err := m.host.Compile(ctx, dir); err != nil {
			return err
		}
		if !upgrade {
			return m.unlist(id) // a line that outlived an earlier folder would enable it
		}
		return m.checkUpgrade(ctx, p, dir)
	})
	if err != nil {
		return Installed{}, err
	}
	installed := Installed{ID: id, Version: p.Manifest.Version, Origin: "unsigned, from a dev folder", Unsupported: policy.Admit(p.Manifest)}
	if p.Signer != nil {
		installed.Origin = "signed by " + p.Signer.String()
	}
	if previous != nil {
		installed.Replaced = previous.Version
	}
	m.record(by, audit.Install, Plugin, id, installed.Version+", "+installed.Origin+", "+p.Digest)
	return installed, nil
}

func (m *Manager) checkUpgrade(ctx context.Context, p *pack.Package, dir string) error {
	id := p.Manifest.ID
	if listed, _ := m.files.Enabled(); !slices.Contains(listed, id) {
		return nil
	}
	_, refusedBefore := m.files.Manifest(id)
	if err := policy.Admit(p.Manifest); err != nil && refusedBefore == nil {
		return fmt.Errorf("%s is enabled, and the new version would not load: %w", id, err)
	}
	if p.Signer != nil {
		return nil
	}
	m.loader.LoadSome(ctx, func(other string) bool { return other == id })
	old := m.Plugin(id)
	if old.State != Enabled {
		return nil
	}
	host, err := workerhost.New(workerhost.Config{Limits: m.config.Limits, WorkerCommand: m.config.WorkerCommand})
	if err != nil {
		return err
	}
	defer host.Close(ctx)
	if _, err := host.Install(ctx, dir, workerhost.Options{OnDemand: true}); err != nil {
		return fmt.Errorf("%s %s stays, because the new version does not load: %w", id, old.Version, err)
	}
	return nil
}

func (m *Manager) unlist(id string) error {
	listed, err := m.files.Enabled()
	if !slices.Contains(listed, id) {
		return err
	}
	return m.files.SetEnabled(id, false)
}

// forgetPackage drops all that belonged to a package whose folder was deleted. After a crash it is called again.
func (m *Manager) forgetPackage(id string) error {
	return cmp.Or(m.unlist(id), m.files.RemoveConfig(id), m.storage.Drop(context.Background(), id))
}

// TrustKey accepts a key as a signer of packages, and as an add-on's partner.
func (m *Manager) TrustKey(by Actor, name string, key keyring.Key) error {
	if err := m.keys.Trust(name, key); err != nil {
		return err
	}
	m.record(by, audit.TrustKey, "key", name, key.String())
	return nil
}

// ForgetKey stops trusting a key. What it signed stays installed.
func (m *Manager) ForgetKey(by Actor, name string) error {
	if err := m.keys.Forget(name); err != nil {
		return err
	}
	m.record(by, audit.ForgetKey, "key", name, "")
	return nil
}

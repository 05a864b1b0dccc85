package extensions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/internal/grants"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk"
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
	// Need, if set, is the access that it waits for, with the command to run.
	Need error
}

// ReadPackage reads a signed package, which must be from a trusted key, or a folder.
func (m *Manager) ReadPackage(ctx context.Context, path string) (*pack.Package, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return pack.ReadNeeded(path, func(manifest *pluginsdk.Manifest) ([]string, error) {
			limits, err := m.PluginLimits(manifest.ID)
			if err != nil {
				return nil, err
			}
			return m.host.Sources(ctx, path, workerhost.Limits(limits))
		}, m.config.DataDir, m.config.StateDir)
	}
	return pack.ReadArchive(path, m.keys)
}

// ParsePackage is ReadPackage for the bytes of a signed package.
func (m *Manager) ParsePackage(zip []byte) (*pack.Package, error) {
	return pack.ParseArchive(zip, m.keys)
}

// InstallPlugin puts a package in the data directory if it compiles. A new plugin is
// disabled, and none of its code runs. An upgrade keeps its config, storage and
// listing. If it is enabled, the new version must first prove in the sandbox that it is no worse.
func (m *Manager) InstallPlugin(ctx context.Context, by Actor, p *pack.Package) (Installed, error) {
	m.tidy()
	id := p.Manifest.ID
	previous, err := m.packages.Install(p, func(dir string, upgrade bool) error {
		if upgrade {
			return m.checkUpgrade(ctx, p.Manifest, dir)
		}
		if err := m.host.Compile(ctx, dir); err != nil {
			return err
		}
		return m.unlist(id) // a line that outlived an earlier folder would enable it
	})
	if err != nil {
		return Installed{}, err
	}
	installed := Installed{ID: id, Version: p.Manifest.Version, Origin: "unsigned, from a dev folder", Unsupported: policy.Admit(p.Manifest)}
	if p.Signer != nil {
		installed.Origin = "signed by " + p.Signer.String()
	}
	if receipt, err := m.packages.Receipt(id); err == nil && installed.Unsupported == nil {
		if need := m.grants.Resolve(policy.Request{ID: id, Signer: grants.SignerOf(receipt), Access: p.Manifest.Access}).Need; need != nil {
			installed.Need = need
		}
	}
	if previous != nil {
		installed.Replaced = previous.Version
	}
	m.record(by, audit.Install, Plugin, id, installed.Version+", "+installed.Origin+", "+p.Digest)
	m.loader.Apply(ctx, id)
	return installed, nil
}

func (m *Manager) checkUpgrade(ctx context.Context, manifest *pluginsdk.Manifest, dir string) error {
	id := manifest.ID
	listed, err := m.files.Enabled()
	if err != nil {
		return err
	}
	old, _ := m.files.Manifest(id)
	neverAdmitted := old != nil && policy.Admit(old) != nil && policy.Admit(manifest) != nil
	if !slices.Contains(listed, id) || neverAdmitted {
		limits, err := m.PluginLimits(id)
		if err != nil {
			return err
		}
		return m.host.CompileWithin(ctx, dir, workerhost.Limits(limits))
	}
	if err := m.loader.TryUpgrade(ctx, dir, manifest); err != nil {
		return fmt.Errorf("%s is enabled and stays as it is, because the new version would not load: %w", id, err)
	}
	return nil
}

// IsRefusal reports whether InstallPlugin failed because of the package, and not of the data directory.
func IsRefusal(err error) bool {
	_, faulty := errors.AsType[pluginsdk.Problems](err)
	return faulty || errors.Is(err, pack.ErrUnsigned) || errors.Is(err, pack.ErrOtherSigner) || errors.Is(err, pack.ErrOccupied)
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
	_, err := m.revoke(Actor{}, id)
	return cmp.Or(err, m.unlist(id), m.files.RemoveConfig(id), m.files.RemoveSettings(id), m.storage.Drop(context.Background(), id))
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

package extensions

import (
	"context"
	"errors"
	"net"
	"time"

	"github.com/pluginhost/pluginhost/assistant/internal/grants"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// BlockListener keeps every plugin away from an address that this process listens on.
func (m *Manager) BlockListener(address net.Addr) { m.host.BlockListener(address) }

// IsNeed reports whether an error says that a plugin waits for a grant or a secret.
func IsNeed(err error) bool {
	_, is := errors.AsType[*grants.Need](err)
	return is
}

// HostConfig has what any host needs to serve this manager's grants: the storage, the private folders and the audit log.
func (m *Manager) HostConfig() workerhost.Config {
	return workerhost.Config{Storage: m.storage, PrivateDirs: []string{m.config.DataDir, m.config.StateDir}, OnAccess: m.config.Audit.Access}
}

// Loan is the real grant, for a plugin that runs from its author's folder in a host of its own.
type Loan struct {
	store    grants.Store
	resolved grants.Resolution
	dir      string
}

// Lend reads the grant of the plugin in dir. It counts as unsigned.
func (m *Manager) Lend(dir string, manifest *pluginsdk.Manifest) Loan {
	return Loan{store: m.grants, dir: dir, resolved: m.grants.Resolve(policy.Request{ID: manifest.ID, Access: manifest.Access})}
}

// Access returns what to install the plugin with, or an error for which IsNeed holds.
func (l Loan) Access() (workerhost.Access, error) {
	if l.resolved.Need == nil {
		return l.resolved.Access, nil
	}
	need := *l.resolved.Need
	need.Target = l.dir
	return workerhost.Access{}, &need
}

// Follow keeps the plugin, which may be nil, to the grant as that changes. It calls stale when
// the plugin should be loaded again, with what it then needs. It blocks until ctx ends.
func (l Loan) Follow(ctx context.Context, plugin *workerhost.Plugin, stale func(need error)) {
	ticker := time.NewTicker(grants.Interval)
	defer ticker.Stop()
	for held := l.resolved; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now := new(l.store.Read()).Renew(held)
		if plugin != nil && !now.Equal(held) {
			now.Enforce(plugin)
		}
		if !now.LoadsAlike(held) {
			_, need := Loan{resolved: now, dir: l.dir}.Access()
			stale(need)
		}
		held = now
	}
}

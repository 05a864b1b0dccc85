package extensions

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/internal/grants"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

var (
	// ErrBadGrant is a value that cannot be granted or used, or a name that the plugin does not ask for.
	ErrBadGrant = errors.New("nothing was changed")
	// ErrRequestChanged is a grant for a request that is no longer the plugin's.
	ErrRequestChanged = errors.New("nothing was granted, because what the plugin asks for has changed since it was shown: review it again")
)

// Secret has a value, or the absolute path of a file that holds it, which is read again as it changes.
type Secret = grants.Secret

// MaxSecret bounds a secret, in bytes.
const MaxSecret = grants.MaxSecret

func badGrant(problems ...error) error {
	var messages []string
	for _, problem := range problems {
		if problem != nil {
			messages = append(messages, problem.Error())
		}
	}
	if messages == nil {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrBadGrant, strings.Join(messages, "; "))
}

// asker is a plugin that asks for access. target is how a command names it.
type asker struct {
	policy.Request
	manifest           *pluginsdk.Manifest
	target, signerName string
}

// findAsker takes an id in the data directory, or else an author's folder.
func (m *Manager) findAsker(target string) (found asker, err error) {
	unknown := m.files.Exists(target)
	if unknown == nil {
		found.manifest, err = m.files.Manifest(target)
	} else if found.manifest, err = pluginsdk.ReadManifest(target); err != nil && !errors.As(err, new(pluginsdk.Problems)) {
		err = unknown
	}
	if err != nil {
		return found, err
	}
	id := found.manifest.ID
	found.target, found.Request = target, policy.Request{ID: id, Access: found.manifest.Access}
	receipt, err := m.packages.Receipt(id)
	if found.Signer = grants.SignerOf(receipt); found.Signer != "" {
		found.signerName = receipt.Signer.Name
		if unknown != nil {
			return found, badGrant(fmt.Errorf("the grant of %s belongs to the installed package that %s signed: give %s a --data-dir of its own", id, found.signerName, target))
		}
	}
	if err == nil && found.Access.IsZero() {
		err = badGrant(fmt.Errorf("%s asks for no access", id))
	}
	return found, err
}

// GrantPlugin records a person's yes to the review that had this digest. target is as for ReviewAccess.
func (m *Manager) GrantPlugin(ctx context.Context, by Actor, target, digest string, values Values) error {
	m.tidy()
	plugin, err := m.findAsker(target)
	if err != nil {
		return err
	}
	if plugin.Digest() != digest {
		return ErrRequestChanged
	}
	var granted policy.Grant
	err = m.grants.Record(plugin.ID, func(old policy.Grant) (policy.Grant, error) {
		if granted, err = m.answer(old, plugin.Request, values); err != nil {
			return old, err
		}
		// A secret that may not follow is gone before the grant could send it elsewhere, and a new one comes after that.
		return granted, m.dropSecrets(plugin.ID, func(name string) bool {
			_, replaced := values.Secrets[name]
			return !old.KeepsSecret(name, granted) || values.SecretFiles[name] != "" || replaced && !maps.Equal(old.Hosts, granted.Hosts)
		})
	})
	if err != nil {
		return err
	}
	m.record(by, audit.Grant, Plugin, plugin.ID, describeGrant(granted))
	defer m.loader.ApplyGrant(ctx, plugin.ID)
	return m.saveSecrets(by, plugin.ID, values.Secrets)
}

func describeGrant(grant policy.Grant) string {
	var parts []string
	for name, host := range grant.Hosts {
		part := "host " + name + "=" + host.Origin
		if host.Private {
			part += " (private)"
		}
		parts = append(parts, part)
	}
	for name, secret := range grant.Asked.Secrets {
		parts = append(parts, "secret "+name+" for "+secret.Host)
	}
	for name, path := range grant.Folders {
		part := "folder " + name + "=" + path
		if grant.Asked.Folders[name].Write {
			part += " (write)"
		}
		parts = append(parts, part)
	}
	if grant.Asked.Storage != nil {
		parts = append(parts, "storage")
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}

// RevokePlugin withdraws a plugin's grant and deletes its secrets, and reports whether it had any. Its storage stays.
func (m *Manager) RevokePlugin(ctx context.Context, by Actor, target string) (had bool, err error) {
	id := target
	if pluginsdk.CheckID(id) != nil {
		manifest, err := pluginsdk.ReadManifest(target)
		if err != nil {
			return false, m.files.Exists(id)
		}
		id = manifest.ID
	}
	had, err = m.revoke(by, id)
	if !had && err == nil && id == target {
		return false, m.files.Exists(id)
	}
	m.loader.ApplyGrant(ctx, id)
	return had, err
}

func (m *Manager) revoke(by Actor, id string) (had bool, err error) {
	switch had, err = m.grants.Remove(id); {
	case err != nil:
		return had, fmt.Errorf("the grant of %s was not removed: %w", id, err)
	case had:
		m.record(by, audit.Revoke, Plugin, id, "")
	}
	return had, nil
}

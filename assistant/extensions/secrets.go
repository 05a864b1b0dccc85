package extensions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/internal/grants"
	"github.com/pluginhost/pluginhost/assistant/policy"
)

// CheckSecretName fails unless the plugin asks for such a secret. target is as for ReviewAccess.
func (m *Manager) CheckSecretName(target, name string) error {
	_, err := m.findSecret(target, name)
	return err
}

func (m *Manager) findSecret(target, name string) (asker, error) {
	plugin, err := m.findAsker(target)
	return plugin, cmp.Or(err, badGrant(unasked("secret", map[string]bool{name: true}, plugin.Access.Secrets)...))
}

// SetSecret replaces one secret, before or after the grant. It writes to the state directory alone.
func (m *Manager) SetSecret(ctx context.Context, by Actor, target, name string, secret Secret) error {
	plugin, err := m.findSecret(target, name)
	if err != nil {
		return err
	}
	grant, _ := m.grants.Read().Grant(plugin.ID) // the plugin's status reports a damaged file
	if err := badGrant(m.checkSecret(name, secret, grant)); err != nil {
		return err
	}
	if err := m.saveSecrets(by, plugin.ID, map[string]Secret{name: secret}); err != nil {
		return err
	}
	m.loader.ApplyGrant(ctx, plugin.ID)
	return nil
}

func (m *Manager) checkSecret(name string, secret Secret, grant policy.Grant) error {
	_, err := m.grants.Reveal(secret)
	if secret.Value != "" && secret.File != "" {
		err = errors.New("give a value or a file, and not both")
	}
	if err = cmp.Or(err, grants.CheckOutOfReach(secret.File, grant.Folders)); err != nil {
		return fmt.Errorf("the secret %s cannot be used: %w", name, err)
	}
	return nil
}

func (m *Manager) saveSecrets(by Actor, id string, secrets map[string]Secret) error {
	if len(secrets) == 0 {
		return nil
	}
	if err := m.grants.ChangeSecrets(id, func(stored map[string]Secret) { maps.Copy(stored, secrets) }); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		m.record(by, audit.SetSecret, Plugin, id, name)
	}
	return nil
}

// dropSecrets writes nothing unless it must, so that a grant can be made without the state directory that will use it.
func (m *Manager) dropSecrets(id string, drop func(name string) bool) error {
	stored, err := m.grants.Secrets(id)
	if !slices.ContainsFunc(slices.Collect(maps.Keys(stored)), drop) {
		return err
	}
	return m.grants.ChangeSecrets(id, func(stored map[string]Secret) {
		maps.DeleteFunc(stored, func(name string, _ Secret) bool { return drop(name) })
	})
}

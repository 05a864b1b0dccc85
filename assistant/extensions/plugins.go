package extensions

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/internal/loader"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

var (
	// ErrUnknownPlugin is an id that has no folder, and that enabled.json does not list.
	ErrUnknownPlugin = loader.ErrUnknownPlugin
	// ErrBadConfig is a config that is not a JSON object within the limit.
	ErrBadConfig = loader.ErrBadConfig
	// ErrConfigBreaks is a config on which a working plugin's activate would fail.
	ErrConfigBreaks = errors.New("the config stays as it was, because the plugin fails on the new one")
)

// PluginsDir is the folder that holds a folder for each plugin, named by its id.
func (m *Manager) PluginsDir() string { return m.files.Root() }

// PluginIDs lists the folders whose names are ids, enabled or not.
func (m *Manager) PluginIDs() []string {
	return slices.DeleteFunc(m.files.Folders(), func(name string) bool { return pluginsdk.CheckID(name) != nil })
}

// ToolNames lists the tools that the enabled plugins and add-ons declare. It loads none of them.
func (m *Manager) ToolNames() (names []string) {
	enabled, _ := m.files.Enabled() // a list that cannot be read enables none
	for _, id := range enabled {
		if manifest, err := m.files.Manifest(id); err == nil {
			settings, _ := m.files.Settings(id) // the plugin's status says what is wrong with them
			for _, tool := range manifest.Contributes.AITools {
				if !slices.Contains(settings.DisabledTools, tool.ID) {
					names = append(names, policy.ToolName(id, tool.ID))
				}
			}
		}
	}
	chosen, _ := m.addons.Chosen()
	for _, found := range chosen {
		if found.State == addon.Enabled {
			names = append(names, addonToolNames(found.Manifest)...)
		}
	}
	return names
}

// EnablePlugin lists a plugin in enabled.json and loads it, which forgives a
// faulted one. One that does not load stays listed, and its status says why.
func (m *Manager) EnablePlugin(ctx context.Context, by Actor, id string) (Status, error) {
	m.tidy()
	if err := m.files.SetEnabled(id, true); err != nil {
		return Status{}, err
	}
	m.record(by, audit.Enable, Plugin, id, "")
	m.loader.Revive(ctx, id)
	return m.Plugin(id), nil
}

// DisablePlugin takes a plugin off enabled.json. Its calls under way finish.
func (m *Manager) DisablePlugin(ctx context.Context, by Actor, id string) error {
	m.tidy()
	if err := m.files.SetEnabled(id, false); err != nil {
		return err
	}
	m.record(by, audit.Disable, Plugin, id, "")
	m.loader.Apply(ctx, id)
	return nil
}

// PluginConfig returns the JSON object that is saved as a plugin's ctx.config, which is {} by default.
// The plugin need not be in the data directory, so that an author's folder gets it too.
func (m *Manager) PluginConfig(id string) (json.RawMessage, error) {
	if err := pluginsdk.CheckID(id); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnknownPlugin, err)
	}
	return m.files.Config(id)
}

// IsListed reports whether enabled.json has the id.
func (m *Manager) IsListed(id string) bool {
	listed, _ := m.files.Enabled() // a list that cannot be read enables none
	return slices.Contains(listed, id)
}

// CheckPlugin fails with ErrUnknownPlugin unless the data directory has a folder for this id.
func (m *Manager) CheckPlugin(id string) error { return m.files.Exists(id) }

// ConfigurePlugin replaces a plugin's config. If the plugin serves, it is first activated with that config in the sandbox.
func (m *Manager) ConfigurePlugin(ctx context.Context, by Actor, id string, text []byte) error {
	m.tidy()
	config, err := loader.ParseConfig(text)
	if err = cmp.Or(m.files.Exists(id), err); err != nil {
		return err
	}
	if err := m.loader.TryConfig(ctx, id, config); err != nil {
		return fmt.Errorf("%w: %w; to save it all the same, disable the plugin first", ErrConfigBreaks, err)
	}
	if err := ctx.Err(); err != nil {
		return err // the trial proved nothing
	}
	if err := m.files.SetConfig(id, config); err != nil {
		return err
	}
	m.record(by, audit.Configure, Plugin, id, "")
	m.loader.Apply(ctx, id)
	return nil
}

// UninstallPlugin unlists a plugin, and drops its grant, secrets, config, settings and storage. It reports
// whether its folder was deleted: one that was dropped in may be its author's only copy.
func (m *Manager) UninstallPlugin(ctx context.Context, by Actor, id string) (deleted bool, err error) {
	m.tidy()
	if _, err := m.files.Enabled(); err != nil {
		return false, err // before anything is deleted
	}
	if revoked, err := m.revoke(by, id); err != nil {
		return false, err
	} else if revoked {
		m.loader.ApplyGrant(ctx, id) // before anything waits for its calls
	}
	deleted, err = m.packages.Uninstall(id)
	if err == nil && !deleted {
		err = m.files.SetEnabled(id, false)
	}
	if err != nil {
		return deleted, err
	}
	m.record(by, audit.Uninstall, Plugin, id, "")
	m.loader.Apply(ctx, id)
	if pluginsdk.CheckID(id) != nil {
		return false, nil //nolint:nilerr // it was only a wrong line of the list
	}
	return deleted, cmp.Or(m.host.Uninstall(ctx, id), m.files.RemoveConfig(id), m.files.RemoveSettings(id))
}

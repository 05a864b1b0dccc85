package extensions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/internal/loader"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/suggest"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

var (
	// ErrLimitsBreak is a change of limits within which a working plugin would not load.
	ErrLimitsBreak = errors.New("the limits stay as they were, because the plugin does not load within the new ones")
	// ErrUnknownTool is a tool that the plugin's manifest does not declare.
	ErrUnknownTool = errors.New("no such tool")
)

// PluginLimits returns those that a plugin has of its own. As for PluginConfig, it need not be in the data directory.
func (m *Manager) PluginLimits(id string) (policy.Limits, error) {
	settings, err := m.files.Settings(id)
	return settings.Limits, err
}

// DefaultLimits are those of a plugin that has none of its own, in this process.
func (m *Manager) DefaultLimits() policy.Limits { return policy.Limits(m.config.Limits.WithDefaults()) }

// LongestCall is the most time that a call under way may take.
func (m *Manager) LongestCall() time.Duration {
	return max(m.DefaultLimits().ToolTimeout, m.loader.LongestToolTimeout(), addon.MaxDeadline)
}

// LimitPlugin lets change, which may be called twice, edit a plugin's own limits. If the plugin serves, it is
// first loaded within the new ones in the sandbox. It is then reloaded, and calls under way keep the old limits.
func (m *Manager) LimitPlugin(ctx context.Context, by Actor, id string, change func(*policy.Limits)) error {
	m.tidy()
	limits, err := m.PluginLimits(id)
	if err = cmp.Or(m.files.Exists(id), err); err != nil {
		return err
	}
	change(&limits)
	if err := m.loader.TryLimits(ctx, id, limits); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", ErrLimitsBreak, err))
	}
	saved, err := m.files.UpdateSettings(id, func(settings *loader.Settings) { change(&settings.Limits) })
	if err != nil {
		return err
	}
	m.record(by, audit.Limit, Plugin, id, cmp.Or(saved.Limits.String(), "none of its own"))
	m.loader.Apply(ctx, id)
	return nil
}

// SwitchTools turns some of a plugin's tools on or off, for every interface. Each is named by its id in the manifest, or
// by its full name. Calls under way finish, and the plugin keeps its module state.
func (m *Manager) SwitchTools(ctx context.Context, by Actor, id string, tools []string, enabled bool) error {
	m.tidy()
	settings, err := m.files.Settings(id)
	if err = cmp.Or(m.files.Exists(id), err); err != nil {
		return err
	}
	toolIDs := make([]string, len(tools))
	for i, tool := range tools {
		if toolIDs[i], err = m.toolID(id, tool, settings.DisabledTools); err != nil {
			return err
		}
	}
	_, err = m.files.UpdateSettings(id, func(settings *loader.Settings) {
		off := slices.DeleteFunc(settings.DisabledTools, func(tool string) bool { return slices.Contains(toolIDs, tool) })
		if !enabled {
			off = append(off, toolIDs...)
		}
		settings.DisabledTools = slices.Compact(slices.Sorted(slices.Values(off)))
	})
	if err != nil {
		return err
	}
	action := audit.DisableTool
	if enabled {
		action = audit.EnableTool
	}
	for _, tool := range toolIDs {
		m.config.Audit.Record(audit.Event{Action: action, Kind: string(Plugin), Subject: id, Tool: policy.ToolName(id, tool), Interface: by.Interface, Who: by.Who})
	}
	m.loader.Apply(ctx, id)
	return nil
}

// toolID finds a tool among those of the files, of the version that serves, and that are off already.
func (m *Manager) toolID(id, name string, disabled []string) (string, error) {
	known := slices.Clone(disabled)
	declaredBy := func(manifest *pluginsdk.Manifest) {
		for _, tool := range manifest.Contributes.AITools {
			known = append(known, tool.ID)
		}
	}
	manifest, unread := m.files.Manifest(id)
	if manifest != nil {
		declaredBy(manifest)
	}
	if serving := m.loader.Entry(id).Plugin; serving != nil {
		declaredBy(serving.Manifest())
	}
	for _, tool := range known {
		if name == tool || name == policy.ToolName(id, tool) {
			return tool, nil
		}
	}
	if manifest == nil {
		return "", fmt.Errorf("%w: the manifest of %s cannot be read: %w", ErrUnknownTool, id, unread)
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	hint := cmp.Or(suggest.DidYouMean(name, known), "it has "+cmp.Or(strings.Join(known, ", "), "none"))
	return "", fmt.Errorf("%w: %s has no %.80q; %s", ErrUnknownTool, id, name, hint)
}

// DisabledTool finds the plugin and the id behind the full name of a tool that is switched off.
func (m *Manager) DisabledTool(name string) (pluginID, toolID string, found bool) {
	enabled, _ := m.files.Enabled() // a list that cannot be read enables none
	for _, id := range enabled {
		if !policy.MayOffer(id, name) {
			continue
		}
		settings, _ := m.files.Settings(id) // the plugin's status says what is wrong with them
		for _, tool := range settings.DisabledTools {
			if policy.ToolName(id, tool) == name {
				return id, tool, true
			}
		}
	}
	return "", "", false
}

// SettingsFile is where a plugin's limits and disabled tools are saved, if it has any.
func (m *Manager) SettingsFile(id string) string { return m.files.SettingsPath(id) }

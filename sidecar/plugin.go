package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
)

func pluginCommand(a *app) *cobra.Command {
	return group("plugin", "Write, install and manage worker plugins",
		pluginNewCommand(),
		pluginSyncCommand(a),
		pluginCheckCommand(a),
		pluginTestCommand(a),
		pluginDevCommand(a),
		pluginListCommand(a),
		a.withToolSwitch(pluginEnableCommand(a), true),
		a.withToolSwitch(pluginDisableCommand(a), false),
		pluginLimitsCommand(a),
		pluginGrantCommand(a),
		pluginSecretCommand(a),
		pluginRevokeCommand(a),
		pluginPackCommand(a),
		pluginInstallCommand(a),
		pluginUninstallCommand(a),
		pluginConfigCommand(a),
		pluginRunCommand(a),
	)
}

func pluginListCommand(a *app) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "list", Short: "List the data directory's plugins, and say why one is not loaded", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := a.extensions.LoadPlugins(command.Context()); err != nil {
				return err
			}
			plugins, listErr := a.extensions.Plugins()
			if listErr != nil {
				listErr = errReported // as a warning
			}
			if asJSON {
				return cmp.Or(printJSON(pluginsAsJSON(plugins)), listErr)
			}
			if len(plugins) == 0 {
				say(`There are no plugins in %s. "sidecar plugin new" starts one.`, a.extensions.PluginsDir())
				return listErr
			}
			var rows [][]string
			for _, plugin := range plugins {
				rows = append(rows, []string{plugin.ID, plugin.Version, string(plugin.State), strconv.Itoa(plugin.Tools), signerOf(plugin), noteOn(plugin)})
			}
			return cmp.Or(printTable([]string{"PLUGIN", "VERSION", "STATE", "TOOLS", "SIGNER", "NOTE"}, rows), listErr)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return a.withLimits(command)
}

// pluginsAsJSON has the key beside each signer's name.
func pluginsAsJSON(plugins []extensions.Status) (listed []any) {
	for _, status := range plugins {
		var signer *pack.Signer
		if status.Signer != "" {
			signer = &pack.Signer{Name: status.Signer, Key: status.SignerKey}
		}
		listed = append(listed, struct {
			extensions.Status
			Signer *pack.Signer `json:"signer,omitzero"`
		}{status, signer})
	}
	return listed
}

func signerOf(plugin extensions.Status) string {
	switch {
	case plugin.Signer != "" && plugin.Dev:
		return plugin.Signer + " [dev]"
	case plugin.Signer != "":
		return plugin.Signer
	case plugin.Dev:
		return "[dev]"
	}
	return "-"
}

func noteOn(plugin extensions.Status) string {
	var notes []string
	if !plugin.Enabled {
		notes = append(notes, "not listed in enabled.json")
	}
	if plugin.DisabledTools != nil {
		notes = append(notes, "disabled tools: "+strings.Join(plugin.DisabledTools, ", "))
	}
	if own := plugin.Limits.String(); own != "" {
		notes = append(notes, "own limits: "+own)
	}
	if plugin.Error != "" {
		notes = append(notes, plugin.Error)
	}
	return strings.Join(append(notes, plugin.Warnings...), "; ")
}

// onePlugin is a command whose first argument is an id in the data directory.
func (a *app) onePlugin(use, summary string, run func(ctx context.Context, id string, rest []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: summary, Args: cobra.ExactArgs(1),
		ValidArgsFunction: a.completeFirst(a.pluginIDs),
		RunE: func(command *cobra.Command, arguments []string) error {
			err := run(command.Context(), arguments[0], arguments[1:])
			if errors.Is(err, extensions.ErrUnknownPlugin) || errors.Is(err, extensions.ErrBadConfig) || errors.Is(err, extensions.ErrConfigBreaks) || errors.Is(err, extensions.ErrBadGrant) || isBadSetting(err) {
				return refusal(err)
			}
			return err
		},
	}
}

func pluginEnableCommand(a *app) *cobra.Command {
	return a.withLimits(a.onePlugin("enable ID", "List a plugin in enabled.json, and check that it loads", func(ctx context.Context, id string, _ []string) error {
		if err := a.installIfNew(ctx, id); err != nil {
			return err
		}
		status, err := a.extensions.EnablePlugin(ctx, a.user(), id)
		if err != nil {
			return err
		}
		if status.State == extensions.NeedsGrant {
			say("Enabled %s. It offers no tools yet, because %s", id, status.Error)
			return nil
		}
		if status.State != extensions.Enabled {
			return fmt.Errorf("%s is listed in enabled.json, and will offer its tools once that is fixed", id)
		}
		say("Enabled %s. Tools: %d.", id, status.Tools)
		return nil
	}))
}

func pluginDisableCommand(a *app) *cobra.Command {
	return a.onePlugin("disable ID", "Take a plugin off enabled.json", func(ctx context.Context, id string, _ []string) error {
		if err := a.extensions.DisablePlugin(ctx, a.user(), id); err != nil {
			return err
		}
		say("Disabled %s.", id)
		return nil
	})
}

func pluginUninstallCommand(a *app) *cobra.Command {
	return a.onePlugin("uninstall ID", "Disable a plugin, and delete its grant, secrets, config and storage, and an installed package", func(ctx context.Context, id string, _ []string) error {
		deleted, err := a.extensions.UninstallPlugin(ctx, a.user(), id)
		if err != nil {
			return err
		}
		if deleted || a.extensions.CheckPlugin(id) != nil {
			say("Uninstalled %s.", id)
		} else {
			say(`Uninstalled %s. Its folder %s is left in place, because "plugin install" did not make it.`, id, filepath.Join(a.extensions.PluginsDir(), id))
		}
		return nil
	})
}

func pluginConfigCommand(a *app) *cobra.Command {
	command := a.onePlugin("config ID [JSON | -]", "Print a plugin's config, or replace it", func(ctx context.Context, id string, rest []string) error {
		replacement, err := jsonArgument(rest, 0)
		if err = cmp.Or(err, a.extensions.CheckPlugin(id)); err != nil {
			return err
		}
		if replacement != nil {
			if err := a.extensions.ConfigurePlugin(ctx, a.user(), id, replacement); err != nil {
				return err
			}
		}
		config, err := a.extensions.PluginConfig(id)
		if err != nil {
			return err
		}
		return printRawJSON(config)
	})
	command.Args = cobra.RangeArgs(1, 2)
	return a.withLimits(command)
}

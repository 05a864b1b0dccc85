package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/loader"
)

func pluginCommand(a *app) *cobra.Command {
	return group("plugin", "Write, install and manage worker plugins",
		pluginNewCommand(),
		pluginCheckCommand(a),
		pluginTestCommand(a),
		pluginDevCommand(a),
		pluginListCommand(a),
		pluginEnableCommand(a),
		pluginDisableCommand(a),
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
			if err := a.openPlugins(loader.Config{}); err != nil {
				return err
			}
			if a.plugins.Sync(command.Context()); command.Context().Err() != nil {
				return command.Context().Err()
			}
			plugins, listErr := a.plugins.List()
			if listErr != nil {
				listErr = errReported // as a warning
			}
			if asJSON {
				return cmp.Or(printJSON(plugins), listErr)
			}
			if len(plugins) == 0 {
				say(`There are no plugins in %s. "sidecar plugin new" starts one.`, a.files().Root())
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

func signerOf(plugin loader.Status) string {
	switch {
	case plugin.Signer != nil && plugin.Dev:
		return plugin.Signer.Name + " [dev]"
	case plugin.Signer != nil:
		return plugin.Signer.Name
	case plugin.Dev:
		return "[dev]"
	}
	return "-"
}

func noteOn(plugin loader.Status) string {
	var notes []string
	if !plugin.Enabled {
		notes = append(notes, "not listed in enabled.json")
	}
	if plugin.Error != "" {
		notes = append(notes, plugin.Error)
	}
	return strings.Join(append(notes, plugin.Warnings...), "; ")
}

// onePlugin is a command whose first argument is an id in the data directory. No other plugin is loaded for it.
func (a *app) onePlugin(use, summary string, run func(ctx context.Context, id string, rest []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: summary, Args: cobra.ExactArgs(1),
		ValidArgsFunction: a.completeFirst(a.pluginIDs),
		RunE: func(command *cobra.Command, arguments []string) error {
			id := arguments[0]
			if err := a.openPlugins(loader.Config{Only: func(other string) bool { return loader.MayClash(id, other) }}); err != nil {
				return err
			}
			err := run(command.Context(), id, arguments[1:])
			if errors.Is(err, loader.ErrUnknownPlugin) || errors.Is(err, loader.ErrBadConfig) {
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
		if err := a.plugins.SetEnabled(ctx, id, true); err != nil {
			return err
		}
		a.recordChange(audit.Enable, "plugin", id, "")
		status := a.plugins.Status(id)
		if status.State == loader.NotLoaded {
			return fmt.Errorf("%s is listed in enabled.json, and will offer its tools once that is fixed", id)
		}
		say("Enabled %s. Tools: %d.", id, status.Tools)
		return nil
	}))
}

func pluginDisableCommand(a *app) *cobra.Command {
	return a.onePlugin("disable ID", "Take a plugin off enabled.json", func(_ context.Context, id string, _ []string) error {
		if err := a.files().SetEnabled(id, false); err != nil {
			return err
		}
		a.recordChange(audit.Disable, "plugin", id, "")
		say("Disabled %s.", id)
		return nil
	})
}

func pluginUninstallCommand(a *app) *cobra.Command {
	return a.onePlugin("uninstall ID", "Disable a plugin, and delete its config, its storage and an installed package", func(ctx context.Context, id string, _ []string) error {
		deleted, err := a.plugins.Uninstall(ctx, id)
		if err != nil {
			return err
		}
		a.recordChange(audit.Uninstall, "plugin", id, "")
		if deleted || a.files().Exists(id) != nil {
			say("Uninstalled %s.", id)
		} else {
			say(`Uninstalled %s. Its folder %s is left in place, because "plugin install" did not make it.`, id, a.files().Folder(id))
		}
		return nil
	})
}

func pluginConfigCommand(a *app) *cobra.Command {
	command := a.onePlugin("config ID [JSON | -]", "Print a plugin's config, or replace it", func(_ context.Context, id string, rest []string) error {
		replacement, err := jsonArgument(rest, 0)
		if err = cmp.Or(err, a.files().Exists(id)); err != nil {
			return err
		}
		if replacement != nil {
			if err := a.files().SetConfig(id, replacement); err != nil {
				return err
			}
			a.recordChange(audit.Configure, "plugin", id, "")
		}
		config, err := a.files().Config(id)
		if err != nil {
			return err
		}
		return printRawJSON(config)
	})
	command.Args = cobra.RangeArgs(1, 2)
	return command
}

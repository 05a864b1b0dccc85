package main

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/addontools"
	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

func addonCommand(a *app) *cobra.Command {
	var line addonLine
	command := &cobra.Command{
		Use: "addon NAME COMMAND [ARGUMENT...]", Short: "Manage process add-ons, and run their commands",
		Long:    "Manage process add-ons, and run their commands.\n\n" + addon.Warning,
		Example: "  sidecar addon enable hello\n  sidecar addon hello --help\n  sidecar addon hello greet --to Kari",
		// An add-on's options are not ours: no SIDECAR_ variable may fill one in.
		DisableFlagParsing: true,
		ValidArgsFunction:  a.completeAddonLine,
		Args: func(command *cobra.Command, arguments []string) error {
			return line.parse(command.Flags(), arguments)
		},
		RunE: func(command *cobra.Command, _ []string) error {
			if line.name == "" {
				return command.Help()
			}
			return printAnswer(a.runAddon(command.Context(), line))
		},
	}
	command.AddCommand(addonListCommand(a), addonEnableCommand(a), addonDisableCommand(a))
	return command
}

// loadAddonTools adds the enabled add-ons' tools to the catalog.
func (a *app) loadAddonTools(ctx context.Context, watch bool) {
	a.addonTools.Sync()
	if watch {
		go a.addonTools.Watch(ctx)
	}
}

func addonListCommand(a *app) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "list", Short: "List the add-ons that were found, and run none of them", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			addons, listErr := a.addonTools.List()
			switch {
			case asJSON:
				return cmp.Or(printJSON(addons), listErr)
			case len(addons) == 0:
				say("No add-on was found. Install one with pip or Composer, or name its folder in AAMIO_ADDONS.")
				return listErr
			}
			var rows [][]string
			for _, status := range addons {
				rows = append(rows, addonRow(status))
			}
			return cmp.Or(printTable([]string{"ADDON", "VERSION", "CONTRACT", "STATE", "COMMANDS", "TOOLS", "ENVIRONMENT", "NOTE"}, rows), listErr)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func addonRow(status addontools.Status) []string {
	contract := "-"
	if status.Contract != 0 {
		contract = strconv.Itoa(status.Contract)
	}
	list := func(names []string) string { return cmp.Or(strings.Join(names, ","), "-") }
	return []string{
		status.Name, cmp.Or(status.Version, "-"), contract, string(status.State),
		list(status.Commands), list(status.Tools), list(status.Environment), cmp.Or(status.Reason, status.Dir),
	}
}

func addonEnableCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "enable NAME", Short: "Probe an add-on, and let it run as it is now", Args: cobra.ExactArgs(1),
		Long:              "Probe an add-on, and let it run as it is now.\n\n" + addon.Warning,
		ValidArgsFunction: a.completeFirst(a.addonNames),
		RunE: func(command *cobra.Command, arguments []string) error {
			enabled, err := a.addons.Enable(command.Context(), arguments[0])
			if err != nil {
				return addonError(err)
			}
			a.recordChange(audit.Enable, "addon", enabled.Name, enabled.Version+" "+enabled.Digest)
			say("Enabled %s %s, from %s.", enabled.Name, enabled.Version, enabled.Dir)
			say("%s", addon.Warning)
			if names := enabled.Manifest.Environment; len(names) > 0 {
				say("Its calls also get these variables: %s.", strings.Join(names, ", "))
			}
			return nil
		},
	}
}

func addonDisableCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "disable NAME", Short: "Stop an add-on from running", Args: cobra.ExactArgs(1),
		ValidArgsFunction: a.completeFirst(a.addonNames),
		RunE: func(_ *cobra.Command, arguments []string) error {
			if err := a.addons.Disable(arguments[0]); err != nil {
				return addonError(err)
			}
			a.recordChange(audit.Disable, "addon", arguments[0], "")
			say("Disabled %s.", arguments[0])
			return nil
		},
	}
}

func addonError(err error) error {
	if failure, ok := errors.AsType[*addon.Failure](err); ok {
		printAddonStderr(failure.Stderr)
	}
	if _, ok := errors.AsType[*addon.Refusal](err); ok {
		return refusal(err)
	}
	return err
}

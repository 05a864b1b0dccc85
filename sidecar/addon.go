package main

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/extensions"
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

func addonListCommand(a *app) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "list", Short: "List the add-ons that were found, and run none of them", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			addons, listErr := a.extensions.Addons()
			switch {
			case asJSON:
				return cmp.Or(printJSON(addonsAsJSON(addons)), listErr)
			case len(addons) == 0:
				say("No add-on was found. Install one with pip, npm or Composer, or name its folder in AAMIO_ADDONS.")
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

// addonsAsJSON has the names of the tools under "tools", the error under "reason", and every list even when it is empty.
func addonsAsJSON(addons []extensions.Status) (listed []any) {
	for _, status := range addons {
		listed = append(listed, struct {
			extensions.Status
			Description string   `json:"description"`
			Reason      string   `json:"reason,omitzero"`
			Commands    []string `json:"commands"`
			Tools       []string `json:"tools"`
			Environment []string `json:"environment"`
		}{status, status.Description, status.Error, status.Commands, status.ToolNames, status.Environment})
	}
	return listed
}

func addonRow(status extensions.Status) []string {
	contract := "-"
	if status.Contract != 0 {
		contract = strconv.Itoa(status.Contract)
	}
	list := func(names []string) string { return cmp.Or(strings.Join(names, ","), "-") }
	return []string{
		status.Name, cmp.Or(status.Version, "-"), contract, string(status.State),
		list(status.Commands), list(status.ToolNames), list(status.Environment), cmp.Or(status.Error, status.Dir),
	}
}

func addonEnableCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "enable NAME", Short: "Probe an add-on, and let it run as it is now", Args: cobra.ExactArgs(1),
		Long:              "Probe an add-on, and let it run as it is now.\n\n" + addon.Warning,
		ValidArgsFunction: a.completeFirst(a.addonNames),
		RunE: func(command *cobra.Command, arguments []string) error {
			enabled, err := a.extensions.EnableAddon(command.Context(), a.user(), arguments[0])
			if err != nil {
				return addonError(err)
			}
			say("Enabled %s %s, from %s.", enabled.Name, enabled.Version, enabled.Dir)
			say("%s", addon.Warning)
			if names := enabled.Environment; len(names) > 0 {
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
			if err := a.extensions.DisableAddon(a.user(), arguments[0]); err != nil {
				return addonError(err)
			}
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

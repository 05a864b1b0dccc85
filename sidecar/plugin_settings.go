package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/workerhost"
)

// hostsLimit is the value that takes a plugin's own limit away.
const hostsLimit = "default"

func pluginLimitsCommand(a *app) *cobra.Command {
	var command *cobra.Command
	var reset, asJSON bool
	command = a.onePlugin("limits ID", "Print one plugin's limits, or set them", func(ctx context.Context, id string, _ []string) error {
		given := map[string]string{}
		for _, limit := range policy.AllLimits() {
			if flag := command.Flags().Lookup(limit.Flag); flag.Changed {
				given[limit.Flag] = flag.Value.String()
			}
		}
		if err := changeLimits(new(policy.Limits), given, reset); err != nil {
			return refusal(err)
		}
		if reset || len(given) > 0 {
			change := func(own *policy.Limits) { _ = changeLimits(own, given, reset) } // the values have passed above
			if err := a.extensions.LimitPlugin(ctx, a.user(), id, change); err != nil {
				return err
			}
		}
		return a.printLimits(id, asJSON)
	})
	command.Long = command.Short + ".\n\nThey are saved, and come before the flags and variables of whichever sidecar runs the plugin.\n" +
		`A limit that you leave out stays as it is, and the value "` + hostsLimit + `" takes one away.`
	command.Example = "  sidecar plugin limits com.example.nest --tool-timeout 5m --memory-limit 1024"
	flags, hosts := command.Flags(), a.withLimits(&cobra.Command{}).Flags()
	for _, limit := range policy.AllLimits() {
		flags.String(limit.Flag, "", hosts.Lookup(limit.Flag).Usage)
		withoutVariable(flags, limit.Flag)
	}
	flags.BoolVar(&reset, "reset", false, "first take all of its own limits away")
	withoutVariable(flags, "reset")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

// changeLimits takes the values that were given, by their flags.
func changeLimits(own *policy.Limits, given map[string]string, reset bool) error {
	for _, limit := range policy.AllLimits() {
		text, isGiven := given[limit.Flag]
		if reset || isGiven {
			limit.Clear(own)
		}
		if !isGiven || text == hostsLimit {
			continue
		}
		if err := limit.Set(own, text); err != nil {
			return fmt.Errorf("--%s %w; %q takes the plugin's own away", limit.Flag, err, hostsLimit)
		}
	}
	return nil
}

func (a *app) printLimits(id string, asJSON bool) error {
	own, err := a.extensions.PluginLimits(id)
	if err = cmp.Or(a.extensions.CheckPlugin(id), err); err != nil {
		return err
	}
	effective := policy.Limits(workerhost.Limits(own).Or(workerhost.Limits(a.extensions.DefaultLimits())))
	if asJSON {
		return printJSON(map[string]policy.Limits{"own": own, "effective": effective})
	}
	var rows [][]string
	for _, limit := range policy.AllLimits() {
		source := "the plugin's own"
		if limit.Text(own) == "" {
			source = "the default, unless the sidecar runs with another"
		}
		rows = append(rows, []string{limit.Flag, limit.Text(effective), source})
	}
	return printTable([]string{"LIMIT", "VALUE", "FROM"}, rows)
}

// withToolSwitch lets "plugin enable" or "plugin disable" act on single tools in place of the plugin.
func (a *app) withToolSwitch(command *cobra.Command, enabled bool) *cobra.Command {
	var tools []string
	flags, wholePlugin := command.Flags(), command.RunE
	flags.StringSliceVar(&tools, "tool", nil, command.Name()+" only this `TOOL`, named by its id in plugin.json or in full")
	withoutVariable(flags, "tool")
	someTools := a.onePlugin("", "", func(ctx context.Context, id string, _ []string) error { return a.switchTools(ctx, id, tools, enabled) }).RunE
	command.RunE = func(command *cobra.Command, arguments []string) error {
		if flags.Changed("tool") {
			return someTools(command, arguments)
		}
		return wholePlugin(command, arguments)
	}
	return command
}

func (a *app) switchTools(ctx context.Context, id string, tools []string, enabled bool) error {
	if len(tools) == 0 {
		return refusal(errors.New("--tool needs a tool's id"))
	}
	if err := a.extensions.SwitchTools(ctx, a.user(), id, tools, enabled); err != nil {
		return err
	}
	names := strings.Join(tools, ", ")
	if !enabled {
		say("Disabled %s of %s.", names, id)
		return nil
	}
	say("Enabled %s of %s.", names, id)
	if !a.extensions.IsListed(id) {
		say(`The plugin itself is disabled until you run "sidecar plugin enable %s".`, id)
	}
	return nil
}

// isBadSetting reports whether a change of limits or tools was refused for what it asked.
func isBadSetting(err error) bool {
	return errors.Is(err, extensions.ErrLimitsBreak) || errors.Is(err, extensions.ErrUnknownTool)
}

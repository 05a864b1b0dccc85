package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
)

// completeFirst offers names for a command's first argument. They come from
// manifests and lists: no code of a plugin or an add-on runs.
func (a *app) completeFirst(names func() []string) cobra.CompletionFunc {
	return func(command *cobra.Command, given []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(given) > 0 || a.prepare(command) != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return names(), cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) pluginIDs() []string { return a.extensions.PluginIDs() }

func (a *app) toolNames() []string { return a.extensions.ToolNames() }

func (a *app) addonNames() (names []string) {
	addons, _ := a.extensions.Addons()
	for _, found := range addons {
		if found.Runtime != "" { // only then is it sure that its name has been checked
			names = append(names, found.Name)
		}
	}
	return names
}

// completeAddonLine offers an add-on's name, then its commands, then their options.
func (a *app) completeAddonLine(command *cobra.Command, given []string, begun string) (words []string, _ cobra.ShellCompDirective) {
	var line addonLine
	if line.parse(command.Flags(), given) != nil || a.prepare(command) != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	if line.name == "" {
		return a.addonNames(), cobra.ShellCompDirectiveNoFileComp
	}
	found, err := a.extensions.FindAddon(line.name)
	if err != nil || found.Manifest == nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	if line.command == "" {
		return slices.Sorted(maps.Keys(found.Manifest.Commands)), cobra.ShellCompDirectiveNoFileComp
	}
	for _, argument := range found.Manifest.Commands[line.command].Arguments {
		if argument.IsOption() && strings.HasPrefix(begun, "-") {
			words = append(words, argument.Name)
		}
	}
	return words, cobra.ShellCompDirectiveDefault // an argument may well be a file
}

func (a *app) keyNames() (names []string) {
	entries, _ := keyring.Open(a.stateDir).Trusted()
	for _, entry := range entries {
		names = append(names, plaintext.Line(entry.Name))
	}
	return names
}

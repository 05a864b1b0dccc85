package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/loader"
	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
	"github.com/pluginhost/pluginhost/workerhost/addon"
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

// pluginIDs leaves out other folders, whose names a shell might act on.
func (a *app) pluginIDs() []string {
	return slices.DeleteFunc(a.files().Folders(), func(name string) bool { return pluginsdk.CheckID(name) != nil })
}

func (a *app) toolNames() (names []string) {
	enabled, _ := a.files().Enabled() // a list that cannot be read enables none
	for _, id := range a.pluginIDs() {
		if !slices.Contains(enabled, id) {
			continue
		}
		if manifest, err := pluginsdk.ReadManifest(a.files().Folder(id)); err == nil && loader.Admit(manifest) == nil {
			for _, tool := range manifest.Contributes.AITools {
				names = append(names, loader.ToolName(id, tool.ID))
			}
		}
	}
	chosen, _ := a.addons.Chosen()
	for _, found := range chosen {
		if found.State == addon.Enabled {
			for _, tool := range found.Manifest.Tools {
				names = append(names, found.Manifest.CatalogName(tool))
			}
		}
	}
	return names
}

func (a *app) addonNames() (names []string) {
	addons, _ := a.addons.List()
	for _, found := range addons {
		if found.Manifest != nil { // only then has its name been checked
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
	found, err := a.addons.Find(line.name)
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

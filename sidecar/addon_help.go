package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

func addonHelp(found *addon.Addon) string {
	m := found.Manifest
	var help strings.Builder
	fmt.Fprintf(&help, "%s %s (%s)\n", m.Name, plaintext.Line(m.Version), found.State)
	if m.Description != "" {
		fmt.Fprintf(&help, "\n%s\n", plainBlock(m.Description))
	}
	fmt.Fprintf(&help, "\nUsage:\n  sidecar addon %s COMMAND\n", m.Name)
	var commands, tools, variables [][2]string
	for _, name := range slices.Sorted(maps.Keys(m.Commands)) {
		commands = append(commands, [2]string{synopsis(name, m.Commands[name]), m.Commands[name].Help})
	}
	for _, tool := range m.Tools {
		tools = append(tools, [2]string{m.CatalogName(tool), plaintext.Cut(tool.Description, 200)})
	}
	for _, name := range m.Environment {
		variables = append(variables, [2]string{name})
	}
	return help.String() + helpSection("Commands", commands) + helpSection("Tools", tools) + helpSection("Variables that it reads", variables)
}

func addonCommandHelp(addonName, name string, command addon.Command) string {
	var arguments [][2]string
	for _, argument := range command.Arguments {
		arguments = append(arguments, [2]string{placeholder(argument), argument.Help})
	}
	help := fmt.Sprintf("%s\n\nUsage:\n  sidecar addon %s %s\n", plainBlock(command.Help), addonName, synopsis(name, command))
	return strings.TrimLeft(help, "\n") + helpSection("Arguments", arguments)
}

// helpSection puts each text below its term, since both may be long.
func helpSection(title string, entries [][2]string) string {
	if len(entries) == 0 {
		return ""
	}
	var section strings.Builder
	fmt.Fprintf(&section, "\n%s:\n", title)
	for _, entry := range entries {
		fmt.Fprintf(&section, "  %s\n", entry[0])
		for line := range strings.Lines(plainBlock(entry[1])) {
			fmt.Fprintf(&section, "      %s\n", strings.TrimSuffix(line, "\n"))
		}
	}
	return section.String()
}

func synopsis(name string, command addon.Command) string {
	words := []string{name}
	for _, argument := range command.Arguments {
		word := placeholder(argument)
		if argument.IsOption() && !argument.Required {
			word = "[" + word + "]"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func placeholder(argument addon.Argument) string {
	if argument.IsOption() {
		return argument.Name + " " + strings.ToUpper(argument.Key())
	}
	return strings.ToUpper(argument.Key())
}

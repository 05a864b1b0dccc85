package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func toolsCommand(a *app) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "tools", Short: "List the catalog, with its write tools", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := a.extensions.Load(command.Context()); err != nil {
				return err
			}
			tools := a.catalog.All()
			if asJSON {
				return printJSON(describeTools(tools))
			}
			if len(tools) == 0 {
				say(`There are no tools in %s. "sidecar plugin list" says why, and "sidecar plugin new" starts a plugin.`, a.dataDir)
				return nil
			}
			var rows [][]string
			for _, tool := range tools {
				rows = append(rows, []string{tool.Name, string(tool.Kind), plaintext.Cut(tool.Description, 100)})
			}
			return printTable([]string{"TOOL", "KIND", "DESCRIPTION"}, rows)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON, with each tool's schema")
	return a.withLimits(command)
}

type toolDescription struct {
	ID          string             `json:"id"`
	Description string             `json:"description"`
	Kind        pluginsdk.ToolKind `json:"kind"`
	Origin      catalog.Origin     `json:"origin"`
	Owner       string             `json:"owner"`
	Parameters  json.RawMessage    `json:"parameters"`
}

func describeTools(tools []*catalog.Tool) []toolDescription {
	described := make([]toolDescription, len(tools))
	for i, tool := range tools {
		described[i] = toolDescription{tool.Name, tool.Description, tool.Kind, tool.Origin, tool.Owner, tool.Parameters}
	}
	return described
}

package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/mcpbridge"
)

func mcpCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use: "mcp", Short: "Offer the tools to an MCP client on stdio", Args: cobra.NoArgs,
		Example: "  claude mcp add sidecar -- sidecar mcp --writes ask",
	}
	chosenTools := addToolsFlag(command.Flags())
	writes := command.Flags().String("writes", "", "offer write tools too: `HOW` is ask, to ask you before each call, or client, if the client does that itself")
	choices := []string{string(mcpbridge.AskForWrites), string(mcpbridge.ClientConfirmsWrites)}
	_ = command.RegisterFlagCompletionFunc("writes", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *writes != "" && !slices.Contains(choices, *writes) {
			return refusal(fmt.Errorf(`--writes %q: give "ask", or "client" for a client that confirms each call itself`, *writes))
		}
		tools, err := chosenTools()
		if err != nil {
			return err
		}
		if err := a.extensions.LoadAndWatch(command.Context()); err != nil {
			return err
		}
		a.warnOfIdleGlobs(tools)
		in, restore := pollableStdin()
		defer restore()
		config := mcpbridge.StdioConfig{Catalog: a.catalog, Version: version(), Tools: tools, Writes: mcpbridge.Writes(*writes)}
		return mcpbridge.ServeStdio(command.Context(), config, in, os.Stdout)
	}
	return a.withLimits(command)
}

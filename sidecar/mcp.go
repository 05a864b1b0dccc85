package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/mcpbridge"
)

func mcpCommand(a *app) *cobra.Command {
	return a.withLimits(&cobra.Command{
		Use: "mcp", Short: "Offer the tools to an MCP client on stdio", Args: cobra.NoArgs,
		Example: "  claude mcp add sidecar -- sidecar mcp",
		RunE: func(command *cobra.Command, _ []string) error {
			// A client that has gone is then an error to write, and plugins still get their cleanup.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			if err := a.extensions.LoadAndWatch(command.Context()); err != nil {
				return err
			}
			in, restore := pollableStdin()
			defer restore()
			return mcpbridge.ServeStdio(command.Context(), a.catalog, version(), in, os.Stdout)
		},
	})
}

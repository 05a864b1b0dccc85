package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/loader"
	"github.com/pluginhost/pluginhost/http/browserplugin"
	"github.com/pluginhost/pluginhost/http/server"
	"github.com/pluginhost/pluginhost/http/token"
)

func serveCommand(a *app) *cobra.Command {
	var config server.Config
	var noWatch bool
	command := &cobra.Command{
		Use: "serve", Short: "Serve the HTTP API, MCP and the console", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if config.Token, err = server.LoadToken("", a.stateDir); err != nil {
				return err
			}
			config.Catalog, config.Logger, config.Version = a.catalog, a.log, version()
			config.BridgeTokens, config.BrowserPlugins = token.New(a.stateDir), browserplugin.Open(a.dataDir, a.audit, a.log)
			if err := a.loadTools(command.Context(), loader.Config{Watch: !noWatch}); err != nil {
				return err
			}
			s, err := server.Listen(config)
			if err != nil {
				return err
			}
			fmt.Printf(`{"event":"ready","port":%d}`+"\n", s.Port())
			return s.Serve(command.Context())
		},
	}
	flags := command.Flags()
	flags.StringVar(&config.Address, "listen", server.DefaultAddress, "the `ADDR` to listen on")
	flags.StringSliceVar(&config.AllowHosts, "allow-host", nil, "another `NAME` to accept as Host")
	flags.StringSliceVar(&config.AllowOrigins, "allow-origin", nil, "the `URL` of an origin that may call from a browser")
	flags.BoolVar(&noWatch, "no-watch", false, "do not follow changes on disk")
	return a.withLimits(command)
}

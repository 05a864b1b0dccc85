package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pluginhost/pluginhost/assistant/chat/model"
	"github.com/pluginhost/pluginhost/http/browserplugin"
	"github.com/pluginhost/pluginhost/http/server"
	"github.com/pluginhost/pluginhost/http/token"
)

func serveCommand(a *app) *cobra.Command {
	var config server.Config
	var tokenFile string
	var noWatch, exitWithStdin bool
	var openModel func() (*model.Client, error)
	command := &cobra.Command{
		Use: "serve", Short: "Serve the HTTP API, MCP and the console", Args: cobra.NoArgs,
		Long: "Serve the HTTP API, MCP and the console.\n\n" +
			"The token is the content of --token-file, or SIDECAR_TOKEN, or else is made in the state directory.\n" +
			"SIGTERM or Ctrl-C lets the calls under way finish; a second one ends the process at once.",
		RunE: func(command *cobra.Command, _ []string) error {
			if err := a.wireServer(&config, openModel, tokenFile); err != nil {
				return err
			}
			ctx := command.Context()
			if exitWithStdin {
				ctx = untilStdinEnds(ctx)
			}
			return a.serve(ctx, config, !noWatch)
		},
	}
	flags := command.Flags()
	flags.StringVar(&config.Address, "listen", server.DefaultAddress, "the `ADDR` to listen on")
	flags.StringSliceVar(&config.AllowHosts, "allow-host", nil, "another `NAME` to accept as Host")
	flags.StringSliceVar(&config.AllowOrigins, "allow-origin", nil, "the `URL` of an origin that may call from a browser")
	flags.StringVar(&tokenFile, "token-file", "", "a `FILE` that holds the token, such as a mounted secret")
	flags.DurationVar(&config.DrainDelay, "drain-delay", 0, "how long to go on accepting after SIGTERM, while /api/ready fails")
	flags.DurationVar(&config.DrainTimeout, "drain-timeout", 0, "how long a stop waits for calls (default 5s more than a call may take)")
	flags.BoolVar(&noWatch, "no-watch", false, "do not follow changes on disk")
	flags.BoolVar(&exitWithStdin, "exit-with-stdin", false, "stop when standard input closes, as a pipe from the parent does when that dies")
	flags.BoolVar(&config.StatelessMCP, "stateless-mcp", false, "keep no MCP sessions, so that copies can share a load balancer")
	openModel = addModelFlags(flags)
	return a.withLimits(command)
}

func untilStdinEnds(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, os.Stdin)
	}()
	return ctx
}

// wireServer gives config the parts that "serve" and "plugin dev" share.
func (a *app) wireServer(config *server.Config, openModel func() (*model.Client, error), tokenFile string) (err error) {
	if config.Model, err = openModel(); err != nil && !errors.Is(err, model.ErrNotSet) {
		return refusal(err)
	}
	if config.Token, err = server.LoadToken(tokenFile, a.stateDir); err != nil {
		return refusal(err)
	}
	config.Catalog, config.Audit, config.Usage = a.catalog, a.audit, &a.meter
	config.BridgeTokens, config.Logger, config.Version = token.New(a.stateDir), a.log, version()
	config.DataDir, config.StateDir = a.dataDir, a.stateDir
	return nil
}

// serve answers health checks at once, and loads the tools meanwhile.
func (a *app) serve(ctx context.Context, config server.Config, watch bool) error {
	load := a.extensions.Load
	if watch {
		load = a.extensions.LoadAndWatch
	}
	loaded := make(chan struct{})
	config.Loaded = loaded
	config.Extensions, config.BrowserPlugins = a.extensions, browserplugin.Open(a.dataDir, a.audit, a.log)
	s, err := server.Listen(config)
	if err != nil {
		return refusal(err)
	}

	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer cancel()
	background.Go(func() {
		if load(ctx) == nil {
			close(loaded)
			fmt.Printf(`{"event":"ready","port":%d}`+"\n", s.Port())
			a.announce(s, a.dataDir, config.Token)
			a.audit.Follow(ctx, a.catalog)
		}
	})
	return s.Serve(ctx)
}

func (a *app) announce(s *server.Server, dir string, token server.Token) {
	a.log.Info(fmt.Sprintf("Serving %s from %s; the token is in %s", s.URL(), dir, token.Where()))
	// Whoever reads the link can sign in, so it stays out of the collected log of a server that others can reach.
	if s.IsPrivate() || term.IsTerminal(int(os.Stderr.Fd())) {
		a.log.Info("Console (the link works once, for 15 minutes): " + s.ConsoleLink())
	} else {
		a.log.Info("Console (sign in with the token): " + s.URL() + "/")
	}
}

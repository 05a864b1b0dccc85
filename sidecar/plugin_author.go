package main

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/chat/model"
	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/http/server"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/sidecar/internal/author"
)

func pluginNewCommand() *cobra.Command {
	var dir string
	command := &cobra.Command{
		Use: "new ID", Short: "Start a TypeScript plugin, with editor types and a test", Args: cobra.ExactArgs(1),
		Example: "  sidecar plugin new com.example.threads",
		RunE: func(_ *cobra.Command, arguments []string) error {
			id := arguments[0]
			dir = cmp.Or(dir, id)
			if err := author.New(id, dir); err != nil {
				return refusal(err)
			}
			say(`Made %s. "sidecar plugin dev %s" checks, tests and serves it as you edit.`, id, dir)
			return nil
		},
	}
	command.Flags().StringVar(&dir, "dir", "", "the `DIR` to write (default ./ID)")
	_ = command.MarkFlagDirname("dir") // it exists
	return command
}

func (a *app) project(dir string) *author.Project {
	return &author.Project{Dir: dir, Out: os.Stdout, Logger: a.log, Limits: a.limits, Config: a.extensions.PluginConfig, Manager: a.extensions}
}

// onFolder is a command whose one argument is a plugin's folder.
func (a *app) onFolder(use, summary string, run func(context.Context, *author.Project) error) *cobra.Command {
	return a.withLimits(&cobra.Command{
		Use: use, Short: summary, Args: cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(command *cobra.Command, arguments []string) error {
			dir := arguments[0]
			if info, err := os.Stat(dir); err == nil && !info.IsDir() {
				return refusal(errors.New(dir + " is a file: give the plugin's folder"))
			}
			return run(command.Context(), a.project(dir))
		},
	})
}

func pluginSyncCommand(a *app) *cobra.Command {
	return a.onFolder("sync DIR", "Write the tools that defineTool made into plugin.json", func(ctx context.Context, project *author.Project) error {
		synced, err := project.Sync(ctx)
		if err == nil && !synced {
			return errReported
		}
		return err
	})
}

func pluginCheckCommand(a *app) *cobra.Command {
	var asJSON bool
	command := a.onFolder("check DIR", "Report every problem of a plugin's manifest, code, exports and schemas", func(ctx context.Context, project *author.Project) error {
		report, err := project.Check(ctx)
		if err != nil {
			return err
		}
		if asJSON {
			err = printJSON(report)
		} else {
			project.Print(report)
		}
		if err == nil && len(report.Problems) > 0 {
			return errReported
		}
		return err
	})
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func pluginTestCommand(a *app) *cobra.Command {
	var filter string
	command := a.onFolder("test DIR", "Run a plugin's *.test.js and *.test.ts in the real worker", func(ctx context.Context, project *author.Project) error {
		tally, err := project.Test(ctx, filter)
		if err == nil && tally.Failed > 0 {
			return errReported
		}
		return err
	})
	command.Flags().StringVar(&filter, "filter", "", "run only the tests whose file or name holds this `TEXT`")
	return command
}

func pluginDevCommand(a *app) *cobra.Command {
	var config server.Config
	var openModel func() (*model.Client, error)
	command := a.onFolder("dev DIR", "Sync, check and test a plugin on every save, and serve it with its log", func(ctx context.Context, project *author.Project) error {
		if _, err := pluginsdk.ReadManifest(project.Dir); errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := a.wireServer(&config, openModel, ""); err != nil {
			return err
		}
		config.Preview = &extensions.Preview{Catalog: a.catalog}
		config.DrainTimeout = time.Second // an author who stops it does not want to wait
		s, err := server.Listen(config)
		if err != nil {
			return refusal(err)
		}
		project.Listener = s.Addr()
		a.announce(s, project.Dir, config.Token)
		ctx, cancel := context.WithCancel(ctx)
		served := make(chan error)
		go func() {
			err := s.Serve(ctx)
			cancel()
			served <- err
		}()
		project.Dev(ctx, config.Preview)
		cancel()
		return <-served
	})
	command.Flags().StringVar(&config.Address, "listen", server.DefaultAddress, "the `ADDR` to listen on")
	openModel = addModelFlags(command.Flags())
	return command
}

// installIfNew lets "plugin enable ID" follow "plugin new ID", whose folder is ./ID.
func (a *app) installIfNew(ctx context.Context, id string) error {
	if pluginsdk.CheckID(id) != nil || a.extensions.CheckPlugin(id) == nil {
		return nil
	}
	if manifest, _ := pluginsdk.ReadManifest(id); manifest == nil || manifest.ID != id || !manifest.Dev {
		return nil
	}
	return a.install(ctx, id, `That is a copy: after an edit, run "sidecar plugin install ./%s".`)
}

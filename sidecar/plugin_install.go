package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/extensions"
)

func pluginInstallCommand(a *app) *cobra.Command {
	return a.withLimits(&cobra.Command{
		Use: "install FILE|DIR", Short: `Install or upgrade a signed package, or a folder that says "dev": true`, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			return a.install(command.Context(), arguments[0], `It is disabled until you run "sidecar plugin enable %s".`)
		},
	})
}

func notInstalled(source string, cause error) error {
	return refusal(fmt.Errorf("%s was not installed: %w", source, cause))
}

// install says next after a first install, with the id in place of %s.
func (a *app) install(ctx context.Context, source, next string) error {
	p, err := a.extensions.ReadPackage(ctx, source)
	if err != nil {
		return notInstalled(source, err)
	}
	installed, err := a.extensions.InstallPlugin(ctx, a.user(), p)
	if extensions.IsRefusal(err) {
		return notInstalled(source, err)
	} else if err != nil {
		return err
	}
	if installed.Replaced != "" {
		say("Replaced %s %s with %s, %s. Its config and storage are kept.", installed.ID, installed.Replaced, installed.Version, installed.Origin)
	} else {
		say("Installed %s %s, %s. %s", installed.ID, installed.Version, installed.Origin, fmt.Sprintf(next, installed.ID))
	}
	if installed.Need != nil {
		say("It can offer no tools yet, because %v", installed.Need)
	}
	if installed.Unsupported != nil {
		say("The assistant will not load it: %v", installed.Unsupported)
	}
	return nil
}

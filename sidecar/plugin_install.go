package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/loader"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/sidecar/internal/author"
)

func pluginInstallCommand(a *app) *cobra.Command {
	return a.withLimits(&cobra.Command{
		Use: "install FILE|DIR", Short: `Install or upgrade a signed package, or a folder that says "dev": true`, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			p, err := a.readPackage(arguments[0])
			if err != nil {
				return err
			}
			if err := a.openPlugins(loader.Config{Only: func(id string) bool { return id == p.Manifest.ID }}); err != nil {
				return err
			}
			return a.install(command.Context(), arguments[0], p, `It is disabled until you run "sidecar plugin enable %s".`)
		},
	})
}

func notInstalled(source string, cause error) error {
	return refusal(fmt.Errorf("%s was not installed: %w", source, cause))
}

func (a *app) readPackage(source string) (p *pack.Package, err error) {
	if info, missing := os.Stat(source); missing == nil && info.IsDir() {
		p, err = pack.ReadFolder(source, a.dataDir, a.stateDir)
	} else {
		p, err = pack.ReadArchive(source, keyring.Open(a.stateDir))
	}
	if err != nil {
		return nil, notInstalled(source, err)
	}
	return p, nil
}

// install needs openPlugins. After a first install it says next, with the id in place of %s.
func (a *app) install(ctx context.Context, source string, p *pack.Package, next string) error {
	previous, err := author.Install(ctx, a.plugins, p, a.limits)
	if _, faulty := errors.AsType[pluginsdk.Problems](err); faulty || errors.Is(err, pack.ErrUnsigned) || errors.Is(err, pack.ErrOtherSigner) || errors.Is(err, pack.ErrOccupied) {
		return notInstalled(source, err)
	} else if err != nil {
		return err
	}

	id, version, origin := p.Manifest.ID, p.Manifest.Version, "unsigned, from a dev folder"
	if p.Signer != nil {
		origin = "signed by " + p.Signer.String()
	}
	a.recordChange(audit.Install, "plugin", id, version+", "+origin+", "+p.Digest)
	if previous != nil {
		say("Replaced %s %s with %s, %s. Its config and storage are kept.", id, previous.Version, version, origin)
	} else {
		say("Installed %s %s, %s. %s", id, version, origin, fmt.Sprintf(next, id))
	}
	if err := loader.Admit(p.Manifest); err != nil {
		say("The assistant will not load it: %v", err)
	}
	return nil
}

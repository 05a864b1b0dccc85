package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/sidecar/internal/author"
	"github.com/pluginhost/pluginhost/workerhost"
)

func pluginPackCommand(a *app) *cobra.Command {
	var out string
	command := &cobra.Command{
		Use: "pack DIR --out FILE", Short: "Make a signed package of a plugin", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			return a.pack(command.Context(), arguments[0], out)
		},
	}
	command.Flags().StringVar(&out, "out", "", "the ZIP `FILE` to write")
	_ = command.MarkFlagRequired("out") // it exists
	return a.withLimits(command)
}

func (a *app) pack(ctx context.Context, dir, out string) error {
	var limits workerhost.Limits
	p, err := pack.ReadNeeded(dir, func(manifest *pluginsdk.Manifest) ([]string, error) {
		own, err := a.extensions.PluginLimits(manifest.ID)
		if err != nil {
			return nil, err
		}
		limits = workerhost.Limits(own).Or(a.limits)
		return author.Sources(ctx, dir, limits)
	}, out, a.dataDir, a.stateDir)
	if err != nil {
		return refusal(fmt.Errorf("%s was not packed: %w", dir, err))
	}
	if err := author.TryLoading(ctx, p, limits); errors.Is(err, author.ErrNotSynced) {
		return refusal(fmt.Errorf(`%s was not packed, because %w: run "sidecar plugin sync %[1]s"`, dir, err))
	} else if err != nil {
		return refusal(fmt.Errorf("%s was not packed, because its files, without the hidden ones, do not load: %w", dir, pack.WithWorkspaceAdvice(dir, err)))
	}
	key, err := keyring.Open(a.stateDir).Own()
	if err != nil {
		return err
	}
	archive, err := p.Archive(key)
	if err != nil {
		return refusal(fmt.Errorf("%s was not packed: %w", dir, err))
	}
	if err := jsonfile.WriteFile(out, archive, 0o644); err != nil {
		return err
	}
	say("Packed %s %s into %s, with the digest %s.", p.Manifest.ID, p.Manifest.Version, out, p.Digest)
	if len(p.LeftOut) > 0 {
		say("Left out these devDependencies, which it does not use: %s.", strings.Join(p.LeftOut, ", "))
	}
	say(`Whoever installs it must first run "sidecar key trust NAME %s".`, keyring.Public(key))
	return nil
}

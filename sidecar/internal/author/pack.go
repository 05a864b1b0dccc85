package author

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
)

// ErrNotSynced is a plugin whose manifest is behind its code.
var ErrNotSynced = errors.New("plugin.json differs from the code's definition")

// TryLoading runs exactly a package's files in a worker that is granted nothing.
// Top-level code has no config, files or network, so what loads here loads wherever it is installed.
func TryLoading(ctx context.Context, p *pack.Package, limits workerhost.Limits) error {
	return p.Inspect(func(dir string) error {
		unpacked := Project{Dir: dir, Limits: limits, Logger: slog.New(slog.DiscardHandler)}
		host, plugin, err := unpacked.install(ctx, workerhost.Config{}, workerhost.Options{Manifest: p.Manifest, Grant: []pluginsdk.Capability{}, OnDemand: true, Inspect: true})
		defer host.close(ctx)
		if err != nil {
			return err
		}
		_, stale, err := unpacked.compareDefinitions(plugin)
		if err == nil && stale != nil {
			return fmt.Errorf("%w of %s", ErrNotSynced, stale[0].id)
		}
		return err
	})
}

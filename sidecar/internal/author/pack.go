package author

import (
	"context"
	"log/slog"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
)

// TryLoading runs exactly a package's files in a worker that is granted nothing.
// Top-level code has no config, files or network, so what loads here loads wherever it is installed.
func TryLoading(ctx context.Context, p *pack.Package, limits workerhost.Limits) error {
	return p.Inspect(func(dir string) error {
		unpacked := Project{Dir: dir, Limits: limits, Logger: slog.New(slog.DiscardHandler)}
		host, _, err := unpacked.install(ctx, workerhost.Config{}, workerhost.Options{Manifest: p.Manifest, Grant: []pluginsdk.Capability{}, OnDemand: true})
		host.close(ctx)
		return err
	})
}

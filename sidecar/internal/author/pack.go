package author

import (
	"context"
	"fmt"

	"github.com/pluginhost/pluginhost/assistant/loader"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
)

// TryLoading runs exactly a package's files in a worker that is granted nothing.
// Top-level code has no config, files or network, so what loads here loads wherever it is installed.
func TryLoading(ctx context.Context, p *pack.Package, limits workerhost.Limits) error {
	return p.Inspect(func(dir string) error {
		host, err := workerhost.New(workerhost.Config{Limits: limits})
		if err != nil {
			return err
		}
		defer host.Close(ctx)
		_, err = host.Install(ctx, dir, workerhost.Options{OnDemand: true})
		return err
	})
}

// Install is plugins.Install, except that a dev folder must load before it
// replaces a dev copy that is serving. A signed package was tried when it was packed, and none of its code runs here.
func Install(ctx context.Context, plugins *loader.Loader, p *pack.Package, limits workerhost.Limits) (previous *pack.Receipt, err error) {
	if old := plugins.Status(p.Manifest.ID); p.Signer == nil && p.Manifest.Dev && old.Signer == nil && old.Dev {
		if plugins.Sync(ctx); plugins.Status(old.ID).State == workerhost.Enabled {
			if err := TryLoading(ctx, p, limits); err != nil {
				return nil, fmt.Errorf("%s %s stays, because the new version does not load: %w", old.ID, old.Version, err)
			}
		}
	}
	return plugins.Install(ctx, p)
}

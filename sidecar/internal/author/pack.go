package author

import (
	"context"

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

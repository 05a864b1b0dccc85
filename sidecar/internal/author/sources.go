package author

import (
	"context"

	"github.com/pluginhost/pluginhost/workerhost"
)

// Sources lists the files that the plugin in dir is compiled from.
func Sources(ctx context.Context, dir string, limits workerhost.Limits) ([]string, error) {
	host, err := workerhost.New(workerhost.Config{})
	if err != nil {
		return nil, err
	}
	defer host.Close(ctx)
	return host.Sources(ctx, dir, limits)
}

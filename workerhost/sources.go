package workerhost

import (
	"context"
	"maps"
	"slices"
)

// Sources lists the files that the plugin in dir is compiled from, by their paths in the folder. None of its code runs.
// limits are the plugin's own, if it has any.
func (h *Host) Sources(ctx context.Context, dir string, limits Limits) ([]string, error) {
	p, err := h.locate(dir, nil)
	if err != nil {
		return nil, err
	}
	p.limits = limits.Or(h.limits)
	compiled, err := p.compile(ctx)
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(compiled.Inputs)), nil
}

// Package addontools keeps the tools of enabled add-ons in the catalog.
package addontools

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

// Polling also sees a package that appears, and a directory that is swapped or
// shared over a network. Calls do not depend on it: each checks consent itself.
const pollInterval = 400 * time.Millisecond

// Source is safe for concurrent use.
type Source struct {
	addons  *addon.Registry
	catalog *catalog.Catalog
	logger  *slog.Logger
	logs    sync.Map // of *workerhost.Log, by the add-on's name

	mu       sync.Mutex
	loaded   map[version][]*catalog.Tool
	reported []string
}

type version struct{ dir, digest, runtime string }

// New returns a source with no tools yet. logger, which may be nil, is told once of each
// reason why a chosen add-on does not run, and takes what tools write to standard error.
func New(addons *addon.Registry, tools *catalog.Catalog, logger *slog.Logger) *Source {
	return &Source{addons: addons, catalog: tools, logger: cmp.Or(logger, slog.New(slog.DiscardHandler))}
}

// Sync brings the catalog up to date. An unchanged add-on keeps its entries.
func (s *Source) Sync() {
	s.mu.Lock()
	defer s.mu.Unlock()
	var problems []string
	chosen, err := s.addons.Chosen()
	if err != nil {
		problems = append(problems, err.Error())
	}
	var tools []*catalog.Tool
	loaded := map[version][]*catalog.Tool{}
	for _, a := range chosen {
		if a.State != addon.Enabled {
			problems = append(problems, a.Refusal().Error())
			continue
		}
		key := version{a.Dir, a.Digest, a.Runtime()}
		if loaded[key] = s.loaded[key]; loaded[key] == nil {
			loaded[key] = s.toolsOf(a)
		}
		tools = append(tools, loaded[key]...)
	}
	s.catalog.Set(catalog.Addon, tools)
	for _, problem := range problems {
		if !slices.Contains(s.reported, problem) {
			s.logger.Warn(plaintext.Line(problem))
		}
	}
	s.loaded, s.reported = loaded, problems
}

// Watch follows addons.json and the add-ons' files, and blocks until ctx ends.
func (s *Source) Watch(ctx context.Context) {
	for tick := time.Tick(pollInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			s.Sync()
		}
	}
}

package author

import (
	"context"
	"errors"
	"sync"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/loader"
	"github.com/pluginhost/pluginhost/workerhost"
)

var errUnmanaged = errors.New(`"plugin dev" serves one folder, outside it`)

// Served is the version that Dev serves. It shows a server that one plugin as
// a loader shows a data directory's. It is safe for concurrent use.
type Served struct {
	// Catalog takes the plugin's tools, and is required.
	Catalog *catalog.Catalog

	mu     sync.Mutex
	plugin *workerhost.Plugin
	tools  int
	// err is why the newest files are not served.
	err error
}

func (s *Served) swap(plugin *workerhost.Plugin) (offered []*catalog.Tool) {
	if loader.Admit(plugin.Manifest()) == nil {
		offered = loader.Tools(plugin)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.plugin, s.tools, s.err = plugin, len(offered), nil
	s.Catalog.Set(catalog.Plugin, offered)
	return offered
}

func (s *Served) refuse(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = err
}

// List describes the plugin. Until a version has passed its check, it has only the error.
func (s *Served) List() ([]loader.Status, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.plugin == nil {
		return nil, s.err
	}
	manifest := s.plugin.Manifest()
	status := loader.Status{ID: manifest.ID, Name: manifest.Name, Version: manifest.Version, Dev: true, Enabled: true, State: s.plugin.State(), Tools: s.tools}
	if s.err != nil {
		status.Error = s.err.Error()
	}
	return []loader.Status{status}, nil
}

// Plugin returns the served version if it has that id, or nil.
func (s *Served) Plugin(id string) *workerhost.Plugin {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.plugin == nil || s.plugin.Manifest().ID != id {
		return nil
	}
	return s.plugin
}

// SetEnabled always fails.
func (*Served) SetEnabled(context.Context, string, bool) error { return errUnmanaged }

// Uninstall always fails.
func (*Served) Uninstall(context.Context, string) (bool, error) { return false, errUnmanaged }

package loader

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
)

// NotLoaded is the state of a plugin that is enabled and did not load.
const NotLoaded workerhost.State = "not_loaded"

// Status describes one folder of the data directory, or one listed id that has none.
type Status struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Version string `json:"version"`
	// Enabled says whether enabled.json lists it.
	Enabled bool `json:"enabled"`
	// Tools counts those in the catalog.
	Tools int              `json:"tools"`
	State workerhost.State `json:"state"`
	// Error is why its files are not, or would not be, loaded. With the state enabled, an older version still serves.
	Error    string   `json:"error,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Dev      bool     `json:"dev,omitzero"`
	// Signer is set for a plugin that was installed from a signed package.
	Signer *pack.Signer `json:"signer,omitzero"`
}

// List describes every plugin, sorted by id. It runs no code of one that is
// not enabled. The error, which comes with the list, is a malformed enabled.json.
func (l *Loader) List() ([]Status, error) {
	known := map[string]entry{}
	for _, id := range l.files.Folders() {
		known[id] = entry{id: id}
	}
	l.mu.Lock()
	for _, id := range l.enabled {
		known[id] = *l.entries[id]
	}
	listErr := l.listErr
	l.mu.Unlock()

	statuses := make([]Status, 0, len(known))
	for _, id := range slices.Sorted(maps.Keys(known)) {
		statuses = append(statuses, l.statusOf(known[id]))
	}
	return statuses, listErr
}

// Status describes one plugin.
func (l *Loader) Status(id string) Status {
	e := entry{id: id}
	l.mu.Lock()
	if known := l.entries[id]; known != nil {
		e = *known
	}
	l.mu.Unlock()
	return l.statusOf(e)
}

func (l *Loader) statusOf(e entry) Status {
	status := Status{ID: e.id, Name: e.id, Enabled: e.listed, State: workerhost.Disabled}
	manifest, problem := e.manifest(l.files)
	if manifest != nil {
		status.Name, status.Version, status.Dev = manifest.Name, manifest.Version, manifest.Dev
	}
	receipt, err := l.packages.Receipt(e.id)
	if problem = cmp.Or(err, problem); receipt != nil {
		status.Signer = receipt.Signer
	}
	if e.listed {
		status.State, problem = NotLoaded, cmp.Or(e.clash, e.err)
	}
	if e.plugin != nil && e.clash == nil {
		info := e.plugin.Info()
		status.State, status.Warnings = info.State, e.warnings()
		if info.State == workerhost.Faulted {
			problem = info.Err
		} else {
			status.Tools = len(e.tools)
		}
	}
	if problem != nil {
		status.Error = problem.Error()
	}
	return status
}

func (e entry) manifest(files Files) (*pluginsdk.Manifest, error) {
	if e.plugin != nil {
		return e.plugin.Manifest(), nil
	}
	return files.readManifest(e.id)
}

// SetEnabled changes enabled.json, and blocks until that is in force. Enabling
// a faulted plugin again forgives it. One that does not load stays listed, and Status says why.
func (l *Loader) SetEnabled(ctx context.Context, id string, enabled bool) error {
	if err := l.files.SetEnabled(id, enabled); err != nil {
		return err
	}
	l.sync(ctx, id)
	return nil
}

// Uninstall unlists a plugin, and drops its config and storage. It reports
// whether its folder was deleted: one that was dropped in may be its author's only copy.
func (l *Loader) Uninstall(ctx context.Context, id string) (deleted bool, err error) {
	if _, err := l.files.Enabled(); err != nil {
		return false, err // before anything is deleted
	}
	if deleted, err = l.packages.Uninstall(id); err != nil {
		return deleted, err
	}
	if !deleted {
		if err := l.files.SetEnabled(id, false); err != nil {
			return false, err
		}
	}
	l.sync(ctx, id)
	if pluginsdk.CheckID(id) != nil {
		return false, nil //nolint:nilerr // it was only a wrong line of the list
	}
	return deleted, cmp.Or(l.host.Uninstall(ctx, id), l.files.removeConfig(id))
}

// Package browserplugin stores plugins that run in a web page's sandboxed
// iframe, and answers the routes under /api/plugins. It runs none of their code.
package browserplugin

import (
	"errors"
	"log/slog"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/internal/install"
)

// State is where a plugin stands.
type State string

// A plugin is Installed until it is first enabled or disabled, and Broken when its record cannot be read.
const (
	Installed State = "installed"
	Enabled   State = "enabled"
	Disabled  State = "disabled"
	Broken    State = "error"
)

// Entry describes an installed plugin.
type Entry struct {
	ID          string    `json:"id"`
	Manifest    Manifest  `json:"manifest"`
	State       State     `json:"state"`
	Enabled     bool      `json:"enabled"`
	Version     string    `json:"version"`
	InstalledAt time.Time `json:"installedAt"`
	UpdatedAt   time.Time `json:"updatedAt"`
	ErrorCount  int       `json:"errorCount"`
	LastError   string    `json:"lastError,omitempty"`
}

// record is what is stored beside a plugin's files.
type record struct {
	Manifest    Manifest       `json:"manifest"`
	State       State          `json:"state"`
	InstalledAt time.Time      `json:"installedAt"`
	UpdatedAt   time.Time      `json:"updatedAt"`
	Config      jsontext.Value `json:"config"`
	// TicketKey is new each time the plugin is enabled, so that disabling ends its tickets for good.
	TicketKey string `json:"ticketKey,omitempty"`
}

func (r record) entry() Entry {
	return Entry{
		ID: r.Manifest.ID, Manifest: r.Manifest, State: r.State, Enabled: r.State == Enabled,
		Version: r.Manifest.Version, InstalledAt: r.InstalledAt, UpdatedAt: r.UpdatedAt,
	}
}

// Manager is the browser plugins of one data directory. It holds no state of
// its own, so any number of goroutines and processes may share them.
type Manager struct {
	store       install.Store[record]
	registryDir string
	audit       *audit.Log
	logger      *slog.Logger
}

// Open tidies up after a process that died during a change, and otherwise writes nothing. auditLog may be nil.
func Open(dataDir string, auditLog *audit.Log, logger *slog.Logger) *Manager {
	m := &Manager{
		store:       install.Store[record]{Root: filepath.Join(dataDir, "storage", "plugins")},
		registryDir: filepath.Join(dataDir, "plugins-registry"),
		audit:       auditLog,
		logger:      logger,
	}
	if err := m.store.Recover(); err != nil {
		logger.Warn("Browser plugins were not tidied after an interrupted change: " + err.Error())
	}
	return m
}

// List returns every installed plugin, sorted by id.
func (m *Manager) List() ([]Entry, error) {
	ids, err := m.store.IDs()
	slices.Sort(ids)
	entries := make([]Entry, 0, len(ids))
	for _, id := range ids {
		if entry, err := m.entry(id); err == nil {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// entry fails only for a plugin that is not installed.
func (m *Manager) entry(id string) (Entry, error) {
	stored, err := m.record(id)
	if _, refused := errors.AsType[*Refusal](err); refused {
		return Entry{}, err
	} else if err != nil {
		return Entry{ID: id, Manifest: Manifest{manifestFields: manifestFields{ID: id, Name: id}}, State: Broken, ErrorCount: 1, LastError: err.Error()}, nil
	}
	return stored.entry(), nil
}

func (m *Manager) record(id string) (record, error) {
	stored, err := m.store.Get(id)
	// A file system that ignores case finds a record under other spellings too.
	if errors.Is(err, install.ErrNotInstalled) || idProblem(id) != "" {
		return record{}, refuse(http.StatusNotFound, "no browser plugin %.130q is installed", id)
	}
	return stored, err
}

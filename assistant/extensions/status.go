package extensions

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/assistant/internal/loader"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Kind is the sort of extension, as lists and the audit log name it.
type Kind string

// The kinds. Browser plugins offer no tools, and have a manager of their own.
const (
	Plugin        Kind = "plugin"
	Addon         Kind = "addon"
	BrowserPlugin Kind = "browser_plugin"
)

// State says whether an extension serves. Only Enabled does.
type State string

// The states of a plugin. An add-on's are those of addon.State.
const (
	Enabled   State = "enabled"
	Disabled  State = "disabled"
	Loading   State = "loading"
	NotLoaded State = "not_loaded"
	Faulted   State = "faulted"
	// NeedsGrant has an Error that names the command to run.
	NeedsGrant State = "needs_grant"
)

// Status describes a plugin, an add-on or a browser plugin, for every list that shows one.
type Status struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Version string `json:"version"`
	// Enabled says that a person has switched it on. It serves only if State says so too.
	Enabled bool `json:"enabled"`
	// Tools counts those in the catalog.
	Tools int   `json:"tools"`
	State State `json:"state"`
	// Error is why its files are not, or would not be, loaded. With the state enabled, an older version of a plugin still serves.
	Error string `json:"error,omitzero"`
	Kind  Kind   `json:"kind"`
	// Sandbox names what confines it.
	Sandbox string `json:"sandbox,omitzero"`
	// Warnings are faults that did not stop it from loading.
	Warnings []string `json:"warnings,omitempty"`

	// These are a plugin's. Signer is the name that SignerKey was trusted under at the install.
	Signer      string      `json:"signer,omitzero"`
	SignerKey   keyring.Key `json:"-"`
	Dev         bool        `json:"dev,omitzero"`
	AsksAccess  bool        `json:"asksAccess,omitzero"`
	Running     bool        `json:"running,omitzero"`
	PID         int         `json:"-"`
	MemoryBytes int64       `json:"memoryBytes,omitzero"`
	Crashes     int         `json:"crashes,omitzero"`
	Pending     int         `json:"pending,omitzero"`

	// Limits are only those that the plugin has of its own, and DisabledTools are ids from its manifest.
	Limits        policy.Limits `json:"limits,omitzero"`
	DisabledTools []string      `json:"disabledTools,omitempty"`

	// These are an add-on's, as in addon.Addon. Environment names the variables that it is given.
	Description string   `json:"description,omitzero"`
	Contract    int      `json:"contract,omitzero"`
	Runtime     string   `json:"runtime,omitzero"`
	Package     string   `json:"package,omitzero"`
	Source      string   `json:"source,omitzero"`
	Dir         string   `json:"dir,omitzero"`
	Digest      string   `json:"digest,omitzero"`
	Commands    []string `json:"commands,omitempty"`
	ToolNames   []string `json:"toolNames,omitempty"`
	Environment []string `json:"environment,omitempty"`
}

// Plugins describes each folder of the data directory, and each listed id that has none, sorted by id. It runs
// no code, so a Load comes first. The error, which comes with the list, is a malformed enabled.json.
func (m *Manager) Plugins() ([]Status, error) {
	entries, listErr := m.loader.Entries()
	for _, id := range m.files.Folders() {
		if _, listed := entries[id]; !listed {
			entries[id] = loader.Entry{}
		}
	}
	statuses := make([]Status, 0, len(entries))
	for _, id := range slices.Sorted(maps.Keys(entries)) {
		statuses = append(statuses, m.pluginStatus(id, entries[id]))
	}
	return statuses, listErr
}

// Plugin describes one plugin.
func (m *Manager) Plugin(id string) Status { return m.pluginStatus(id, m.loader.Entry(id)) }

// PluginLog returns what is kept of a plugin's log, with what it logged in loads that failed.
func (m *Manager) PluginLog(id string) []workerhost.LogEntry { return m.host.Log(id) }

func (m *Manager) pluginStatus(id string, entry loader.Entry) Status {
	receipt, receiptErr := m.packages.Receipt(id)
	settings, settingsErr := m.files.Settings(id)
	var status Status
	if entry.Plugin != nil {
		_, unknown := m.host.Sandbox(context.Background()) // after a warm start, no worker has told the host yet
		status = loadedStatus(entry)
		if unknown != nil {
			status.Sandbox = ""
		}
	} else {
		status = Status{Kind: Plugin, ID: id, Name: id, Enabled: entry.Listed, State: NotLoaded}
		manifest, manifestErr := m.files.Manifest(id)
		if manifest != nil {
			status.Name, status.Version, status.Dev = manifest.Name, manifest.Version, manifest.Dev
			status.AsksAccess = !manifest.Access.IsZero()
		}
		if entry.Loading {
			status.State = Loading
		} else if IsNeed(entry.Err) {
			status.State = NeedsGrant
		}
		if !entry.Listed {
			status.State, entry.Err = Disabled, cmp.Or(receiptErr, manifestErr, settingsErr)
		}
		status.Error = textOf(entry.Err)
	}
	status.Limits, status.DisabledTools = settings.Limits, settings.DisabledTools
	if entry.Plugin != nil {
		status.DisabledTools = entry.DisabledTools
	}
	if receipt != nil && receipt.Signer != nil {
		status.Signer, status.SignerKey = receipt.Signer.Name, receipt.Signer.Key
	}
	return status
}

// loadedStatus describes an entry that has a Plugin.
func loadedStatus(entry loader.Entry) Status {
	manifest, info := entry.Plugin.Manifest(), entry.Plugin.Info()
	status := Status{
		Kind: Plugin, ID: manifest.ID, Name: manifest.Name, Version: manifest.Version, Dev: manifest.Dev, AsksAccess: !manifest.Access.IsZero(),
		Enabled: true, State: State(info.State), Tools: len(entry.Tools), Error: textOf(entry.Err), Warnings: entry.Warnings(),
		Sandbox: cmp.Or(strings.Join(info.Sandbox, ", "), "process only"),
		Running: info.PID != 0, PID: info.PID, MemoryBytes: info.ResidentBytes, Crashes: info.Crashes, Pending: info.Pending,
	}
	if status.State == Faulted {
		status.Error = textOf(info.Err)
		if entry.Err != nil {
			status.Error = fmt.Sprintf("its newest files did not load: %v; the version before them had %v", entry.Err, info.Err)
		}
	}
	return status
}

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

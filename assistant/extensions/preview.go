package extensions

import (
	"sync"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/internal/loader"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Preview offers the tools of one plugin from outside the data directory, which
// its author is working on. It is safe for concurrent use.
type Preview struct {
	// Catalog takes the plugin's tools, and is required.
	Catalog *catalog.Catalog
	// AnyCapability offers the tools of a plugin that the assistant would not admit too, as its tests need.
	AnyCapability bool

	mu    sync.Mutex
	entry loader.Entry
	// waiting is the manifest of a version that needs a grant.
	waiting *pluginsdk.Manifest
}

// Offer replaces the version that is offered, and returns its tools.
func (p *Preview) Offer(plugin *workerhost.Plugin) (offered []*catalog.Tool) {
	if p.AnyCapability || policy.Admit(plugin.Manifest()) == nil {
		offered = catalog.ToolsOf(plugin)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.entry = loader.Entry{Plugin: plugin, Tools: offered, Warnings: func() []string { return nil }}
	p.Catalog.Set(catalog.Plugin, offered)
	return offered
}

// Refuse notes why the newest files are not offered, and reports whether an older version still serves.
func (p *Preview) Refuse(err error) (serving bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.entry.Err = err
	return p.entry.Plugin != nil && p.entry.Plugin.State() == workerhost.Enabled
}

// AwaitGrant withdraws the tools, because the newest files need what need says.
func (p *Preview) AwaitGrant(manifest *pluginsdk.Manifest, need error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.entry, p.waiting = loader.Entry{Err: need}, manifest
	p.Catalog.Set(catalog.Plugin, nil)
}

// Plugins describes the plugin. Until a version is offered, there is only the error.
func (p *Preview) Plugins() ([]Status, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if m := p.waiting; IsNeed(p.entry.Err) {
		return []Status{{Kind: Plugin, ID: m.ID, Name: m.Name, Version: m.Version, Dev: true, Enabled: true, State: NeedsGrant, Error: p.entry.Err.Error()}}, nil
	}
	if p.entry.Plugin == nil {
		return nil, p.entry.Err
	}
	status := loadedStatus(p.entry)
	status.Dev, status.AsksAccess = true, false // its grant is changed from the command line alone
	return []Status{status}, nil
}

// PluginLog returns the log of the offered version, if it has that id.
func (p *Preview) PluginLog(id string) (lines []workerhost.LogEntry) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if plugin := p.entry.Plugin; plugin != nil && plugin.Manifest().ID == id {
		lines, _ = plugin.Log(0)
	}
	return lines
}

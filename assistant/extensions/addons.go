package extensions

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/internal/addontools"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

// Addons describes every add-on, sorted by name, and runs none of their code. An
// error is about addons.json, and comes with the list.
func (m *Manager) Addons() ([]Status, error) {
	addons, err := m.addons.List()
	statuses := make([]Status, len(addons))
	for i, a := range addons {
		statuses[i] = addonStatus(a)
	}
	return statuses, err
}

// FindAddon takes a name, or the Package that tells two of one name apart. The error may be an *addon.Refusal.
func (m *Manager) FindAddon(name string) (*addon.Addon, error) { return m.addons.Find(name) }

// EnableAddon probes an add-on, and records consent to its present files. name is as
// in FindAddon. The error is an *addon.Refusal or an *addon.Failure when the add-on is the cause.
func (m *Manager) EnableAddon(ctx context.Context, by Actor, name string) (Status, error) {
	enabled, err := m.addons.Enable(ctx, name)
	if err != nil {
		return Status{}, err
	}
	return m.addonEnabled(by, enabled), nil
}

// AddonReview is what a person agrees to by enabling an add-on.
type AddonReview struct {
	Name        string         `json:"name"`
	Version     string         `json:"version"`
	Dir         string         `json:"dir"`
	Command     []string       `json:"command"`
	Tools       []ReviewedTool `json:"tools"`
	Environment []string       `json:"environment"`
	// Digest covers the files from which all of this was read.
	Digest string `json:"digest"`
}

// ReviewedTool is a tool that an add-on would offer.
type ReviewedTool struct {
	Name string             `json:"name"`
	Kind pluginsdk.ToolKind `json:"kind"`
}

// ReviewAddon describes the add-on of a package, and runs none of its code. The error may be an *addon.Refusal.
func (m *Manager) ReviewAddon(pkg string) (AddonReview, error) {
	a, err := m.addons.Review(pkg)
	if err != nil {
		return AddonReview{}, err
	}
	review := AddonReview{Name: a.Name, Version: a.Version, Dir: a.Dir, Command: a.Command(), Environment: a.Manifest.Environment, Digest: a.Digest}
	for _, tool := range a.Manifest.Tools {
		review.Tools = append(review.Tools, ReviewedTool{a.Manifest.CatalogName(tool), addontools.KindOf(tool)})
	}
	return review, nil
}

// EnableReviewedAddon is EnableAddon for the files that ReviewAddon described, and refuses any others.
func (m *Manager) EnableReviewedAddon(ctx context.Context, by Actor, pkg, digest string) (Status, error) {
	enabled, err := m.addons.EnableReviewed(ctx, pkg, digest)
	if err != nil {
		return Status{}, err
	}
	return m.addonEnabled(by, enabled), nil
}

func (m *Manager) addonEnabled(by Actor, enabled *addon.Addon) Status {
	m.record(by, audit.Enable, Addon, enabled.Name, enabled.Version+" "+enabled.Digest)
	m.addonTools.Sync()
	return addonStatus(enabled)
}

// DisableAddon withdraws consent, from a broken or missing add-on too.
func (m *Manager) DisableAddon(by Actor, name string) error {
	if err := m.addons.Disable(name); err != nil {
		return err
	}
	m.record(by, audit.Disable, Addon, name, "")
	m.addonTools.Sync()
	return nil
}

// RunAddonCommand runs one of an add-on's commands. Some of them change the hosts that it may reach.
func (m *Manager) RunAddonCommand(ctx context.Context, by Actor, a *addon.Addon, command string, values map[string]string) (addon.Answer, error) {
	answer, err := m.addons.RunCommand(ctx, a, command, values)
	if err == nil && a.Manifest.ChangesHosts(command) {
		m.record(by, audit.Configure, Addon, a.Name, command+" "+values["host"])
	}
	return answer, err
}

func addonStatus(a *addon.Addon) Status {
	status := Status{
		Kind: Addon, ID: a.Name, Name: a.Name, Version: a.Version, Enabled: a.Chosen, State: State(a.State), Error: a.Reason, Sandbox: "none",
		Contract: a.Contract, Runtime: a.Runtime(), Package: a.Package, Source: a.Source, Dir: a.Dir, Digest: a.Digest,
	}
	if manifest := a.Manifest; manifest != nil {
		status.Description, status.Environment = manifest.Description, manifest.Environment
		status.Commands, status.ToolNames = slices.Sorted(maps.Keys(manifest.Commands)), addonToolNames(manifest)
		status.Error = cmp.Or(status.Error, addontools.Unusable(manifest), manifest.UnmetNeed())
	}
	if a.State == addon.Enabled {
		status.Tools = len(status.ToolNames)
	}
	return status
}

func addonToolNames(manifest *addon.Manifest) (names []string) {
	for _, tool := range manifest.Tools {
		names = append(names, manifest.CatalogName(tool))
	}
	return names
}

// AddonLog returns what is kept of what an add-on's tools wrote to standard error, in this process.
func (m *Manager) AddonLog(name string) []workerhost.LogEntry { return m.addonTools.Log(name) }

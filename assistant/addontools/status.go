package addontools

import (
	"maps"
	"slices"

	"github.com/pluginhost/pluginhost/workerhost/addon"
)

// Status is an add-on as lists show it. See addon.Addon for the fields.
type Status struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Contract    int    `json:"contract,omitzero"`
	// Enabled says that addons.json names it. It runs only if State says so too.
	Enabled     bool        `json:"enabled"`
	State       addon.State `json:"state"`
	Reason      string      `json:"reason,omitzero"`
	Runtime     string      `json:"runtime,omitzero"`
	Package     string      `json:"package"`
	Source      string      `json:"source,omitzero"`
	Dir         string      `json:"dir,omitzero"`
	Commands    []string    `json:"commands"`
	Tools       []string    `json:"tools"`
	Environment []string    `json:"environment"`
}

func statusOf(a *addon.Addon) Status {
	status := Status{
		Name: a.Name, Version: a.Version, Contract: a.Contract, Enabled: a.Chosen, State: a.State, Reason: a.Reason,
		Runtime: a.Runtime(), Package: a.Package, Source: a.Source, Dir: a.Dir,
		Commands: []string{}, Tools: []string{}, Environment: []string{},
	}
	if m := a.Manifest; m != nil {
		status.Description = m.Description
		status.Commands = append(status.Commands, slices.Sorted(maps.Keys(m.Commands))...)
		status.Environment = append(status.Environment, m.Environment...)
		for _, tool := range m.Tools {
			status.Tools = append(status.Tools, m.CatalogName(tool))
			if err := checkerOf(tool).Err(); err != nil && status.Reason == "" {
				status.Reason = unusable(tool, err)
			}
		}
	}
	return status
}

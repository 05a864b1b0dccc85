// Package pluginsdk holds the worker plugin contract: the manifest, capabilities,
// storage keys and the CAD types.
package pluginsdk

import (
	"encoding/json"
	"path/filepath"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

const (
	// ManifestFile is the manifest's name in a plugin's folder.
	ManifestFile = "plugin.json"
	// MaxManifestSize is the largest manifest, in bytes, that is read.
	MaxManifestSize = 1 << 20
)

// Manifest is a plugin.json that passed every rule.
type Manifest struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Version    string `json:"version"`
	APIVersion string `json:"apiVersion"`
	// Entry is a clean path with forward slashes, inside the plugin's folder.
	Entry        string        `json:"entry"`
	Capabilities []Capability  `json:"capabilities"`
	Signature    string        `json:"signature,omitempty"`
	Dev          bool          `json:"dev,omitzero"`
	Contributes  Contributions `json:"contributes"`
}

// Contributions are what a plugin offers to its host.
type Contributions struct {
	AITools        []AITool  `json:"aiTools,omitempty"`
	Commands       []Command `json:"commands,omitempty"`
	Panels         []Export  `json:"panels,omitempty"`
	PostProcessors []Export  `json:"postProcessors,omitempty"`
	Operations     []Export  `json:"operations,omitempty"`
}

// ToolKind says whether a tool changes anything.
type ToolKind string

// A Write tool is put to a person before every call.
const (
	Read  ToolKind = "read"
	Write ToolKind = "write"
)

// AITool is a function that an assistant may call.
type AITool struct {
	ID          string   `json:"id"`
	Description string   `json:"description"`
	Kind        ToolKind `json:"kind"`
	// Parameters is the JSON Schema of the one argument, as compact JSON.
	Parameters json.RawMessage `json:"parameters"`
	// Entry is a key of the module's aiTools.
	Entry string `json:"entry"`
}

// Command is an action that a person can run.
type Command struct {
	ID         string `json:"id"`
	Title      string `json:"title"`
	Keybinding string `json:"keybinding,omitempty"`
}

// Export is a panel, post-processor or operation; Entry names the module's export.
type Export struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Entry string `json:"entry"`
}

// ParseManifest checks a plugin.json. A failure is Problems, which lists all of them.
func ParseManifest(data []byte) (*Manifest, error) {
	var manifest Manifest
	if err := jsonfile.Decode(data, &manifest); err != nil {
		return nil, Problems{{File: ManifestFile, Message: err.Error()}}
	}
	return &manifest, nil
}

// ReadManifest reads and checks the plugin.json in a plugin's folder.
func ReadManifest(dir string) (*Manifest, error) {
	data, err := jsonfile.ReadFile(filepath.Join(dir, ManifestFile), MaxManifestSize)
	if err != nil {
		return nil, err
	}
	return ParseManifest(data)
}

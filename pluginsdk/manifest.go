// Package pluginsdk holds the worker plugin contract: the manifest, capabilities,
// storage keys and the CAD types.
package pluginsdk

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

const (
	// ManifestFile is the manifest's name in a plugin's folder.
	ManifestFile = "plugin.json"
	// MaxManifestSize is the largest manifest, in bytes, that is read.
	MaxManifestSize = 1 << 20
	// APIVersion is the version of the contract that this package describes.
	APIVersion = "1"
)

// Manifest is a plugin.json that passed every rule.
type Manifest struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Version    string `json:"version"`
	APIVersion string `json:"apiVersion"`
	// Entry is a clean path with forward slashes, inside the plugin's folder.
	Entry        string       `json:"entry"`
	Platform     Platform     `json:"platform,omitempty"`
	Capabilities []Capability `json:"capabilities"`
	Signature    string       `json:"signature,omitempty"`
	Dev          bool         `json:"dev,omitzero"`
	// Stateless is the author's word that module state is only a cache.
	Stateless   bool          `json:"stateless,omitzero"`
	Contributes Contributions `json:"contributes"`
	Access      Access        `json:"access,omitzero"`
}

// Platform says how a plugin's packages resolve, and what they find when they run.
type Platform string

// The empty Platform is PlatformWeb.
const (
	// PlatformWeb is like a web worker: packages give their browser builds.
	PlatformWeb Platform = "web"
	// PlatformNode adds process, require and a read-only fs over the plugin's folder, and packages give their Node builds.
	PlatformNode Platform = "node"
)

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
	// Parameters is the JSON Schema of the one argument, as compact JSON. It is
	// whatever the manifest holds, and nil if that is nothing: using it is what judges it.
	Parameters json.RawMessage `json:"parameters"`
	// Output is the JSON Schema of the result, in the same way. A result that breaks it is a failure.
	Output json.RawMessage `json:"output,omitempty"`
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
	inspection := inspect(data, false)
	if inspection.Problems != nil {
		return nil, inspection.Problems
	}
	return inspection.Manifest, nil
}

// ReadManifest reads and checks the plugin.json in a plugin's folder. A missing
// one gives fs.ErrNotExist.
func ReadManifest(dir string) (*Manifest, error) {
	data, err := readManifestFile(dir)
	if err != nil {
		return nil, err
	}
	return ParseManifest(data)
}

func readManifestFile(dir string) ([]byte, error) {
	data, err := jsonfile.ReadFile(filepath.Join(dir, ManifestFile), MaxManifestSize)
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	switch {
	case !exists("."):
		return nil, missingError(fmt.Sprintf("the folder %s does not exist", dir))
	case exists("aamio-addon.json"):
		return nil, missingError(fmt.Sprintf("%s has aamio-addon.json and no %s: %s", dir, ManifestFile, addonAdvice))
	case exists("manifest.json"):
		return nil, missingError(fmt.Sprintf("%s has manifest.json and no %s: %s", dir, ManifestFile, browserAdvice))
	}
	return nil, missingError(fmt.Sprintf("%s has no %s", dir, ManifestFile))
}

const (
	addonAdvice   = `a process add-on is not a worker plugin; name its folder in AAMIO_ADDONS and run "sidecar addon enable"`
	browserAdvice = "a browser plugin is not a worker plugin; upload its ZIP to POST /api/plugins/install"
)

type missingError string

func (e missingError) Error() string { return string(e) }
func (missingError) Unwrap() error   { return fs.ErrNotExist }

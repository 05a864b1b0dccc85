package loader

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

const (
	enabledFile = "enabled.json"
	noConfig    = "{}"
	configDir   = "config" // no plugin's id, which needs a dot
)

// ErrUnknownPlugin is an id that has no folder, and that enabled.json does not list.
var ErrUnknownPlugin = errors.New("no such plugin")

// Files reads and writes what a data directory says about plugins. It runs none of their code.
type Files struct{ DataDir string }

// Root is the folder that holds the plugins.
func (f Files) Root() string { return filepath.Join(f.DataDir, "plugins") }

// Folder is where a plugin lives.
func (f Files) Folder(id string) string { return filepath.Join(f.Root(), id) }

// Folders lists the names of the plugins' folders, enabled or not.
func (f Files) Folders() (names []string) {
	children, _ := os.ReadDir(f.Root())
	for _, child := range children {
		if name := child.Name(); isFolderName(name) && name != configDir && name != settingsDir && f.isFolder(name) {
			names = append(names, name)
		}
	}
	return names
}

func (f Files) isFolder(name string) bool {
	info, err := os.Stat(f.Folder(name))
	return err == nil && info.IsDir()
}

func (f Files) enabledPath() string { return filepath.Join(f.Root(), enabledFile) }

func (f Files) configPath(id string) string { return filepath.Join(f.Root(), configDir, id+".json") }

// Enabled reads the list, with each id once. A missing file lists none.
func (f Files) Enabled() ([]string, error) {
	listed, _, err := f.readEnabled()
	return listed, err
}

func (f Files) readEnabled() (listed []string, found bool, err error) {
	if err := jsonfile.Load(f.enabledPath(), &listed); errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	} else if err != nil {
		return nil, true, fmt.Errorf(`%w; the file is a list of ids, such as ["com.example.gear"]`, err)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(listed, func(id string) bool {
		repeated := seen[id]
		seen[id] = true
		return repeated
	}), true, nil
}

// Exists fails with ErrUnknownPlugin unless id names a folder of the data directory.
func (f Files) Exists(id string) error {
	if err := pluginsdk.CheckID(id); err != nil {
		return fmt.Errorf("%w: %w", ErrUnknownPlugin, err)
	}
	if !f.isFolder(id) {
		return fmt.Errorf("%w: there is no folder %s", ErrUnknownPlugin, f.Folder(id))
	}
	return nil
}

// SetEnabled lists or unlists a plugin in enabled.json. A malformed file is an error, and stays as it is.
func (f Files) SetEnabled(id string, enabled bool) error {
	listed, err := f.Enabled()
	if err != nil {
		return err
	}
	isListed := slices.Contains(listed, id)
	if err := f.Exists(id); err != nil && (enabled || !isListed) {
		return err
	}
	if enabled && isListed {
		// The list does not change, so this is how a running sidecar learns to forgive a faulted plugin.
		_ = os.Chtimes(filepath.Join(f.Folder(id), pluginsdk.ManifestFile), time.Now(), time.Now())
	}
	if enabled == isListed {
		return nil
	}
	return jsonfile.Update(f.enabledPath(), 0o644, func(ids *[]string) error {
		if *ids = slices.DeleteFunc(*ids, func(other string) bool { return other == id }); enabled {
			*ids = append(*ids, id)
		}
		return nil
	})
}

// Config returns the JSON object that a plugin gets as ctx.config.
func (f Files) Config(id string) (json.RawMessage, error) {
	config, _, err := f.readConfig(id)
	return config, err
}

func (f Files) readConfig(id string) (_ json.RawMessage, found bool, err error) {
	var config jsontext.Value
	switch err := jsonfile.Load(f.configPath(id), &config); {
	case errors.Is(err, fs.ErrNotExist):
		return json.RawMessage(noConfig), false, nil
	case err != nil:
		return nil, true, err
	case config.Kind() != '{':
		return nil, true, fmt.Errorf("%s must hold a JSON object", f.configPath(id))
	}
	return json.RawMessage(config), true, nil
}

// ErrBadConfig is a config that is not a JSON object within the limit.
var ErrBadConfig = errors.New("a config must be a JSON object of at most 1 MiB")

// ParseConfig returns the object in a text as a person may have saved it, or ErrBadConfig.
func ParseConfig(text []byte) (json.RawMessage, error) {
	var value jsontext.Value
	if err := jsonfile.Decode(text, &value); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadConfig, err)
	}
	if value.Kind() != '{' || len(value) > 1<<20 {
		return nil, ErrBadConfig
	}
	return json.RawMessage(value), nil
}

// SetConfig replaces a plugin's config. The file is private, since a config may hold a secret.
func (f Files) SetConfig(id string, text []byte) error {
	config, err := ParseConfig(text)
	if err = cmp.Or(f.Exists(id), err); err != nil {
		return err
	}
	return jsonfile.Save(f.configPath(id), jsontext.Value(config), 0o600)
}

// RemoveConfig deletes a plugin's config, if it has one.
func (f Files) RemoveConfig(id string) error {
	if err := os.Remove(f.configPath(id)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Manifest returns the manifest whenever it parses, even with the reason that it is refused.
func (f Files) Manifest(id string) (*pluginsdk.Manifest, error) {
	if !isFolderName(id) {
		return nil, pluginsdk.CheckID(id)
	}
	manifest, err := pluginsdk.ReadManifest(f.Folder(id))
	if err != nil {
		if missing := f.Exists(id); missing != nil {
			return nil, missing
		}
		return nil, err
	}
	if manifest.ID != id {
		return manifest, pluginsdk.Problems{{
			File: pluginsdk.ManifestFile, Field: "id", Message: fmt.Sprintf("%s is not the name of its folder", manifest.ID),
			Suggestion: "rename the folder to that, and list it so in " + enabledFile,
		}}
	}
	return manifest, policy.Admit(manifest)
}

func isFolderName(name string) bool {
	return name != "" && name[0] != '.' && !strings.ContainsAny(name, `/\:`)
}

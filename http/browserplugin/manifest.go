package browserplugin

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"deps.dev/util/semver"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/archive"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

const (
	manifestFile = "manifest.json"
	// maxJSON bounds a manifest, and a config.
	maxJSON = 1 << 20
	maxID   = 128
)

var routeNames = []string{"install", "serve", "files", "bootstrap.js", "registry", "search"}

var permissions = []string{
	"model:read", "model:write", "model:selection",
	"ui:sidebar", "ui:toolbar", "ui:contextMenu", "ui:propertyPanel", "ui:modal", "ui:overlay", "ui:fullscreen",
	"storage:local", "storage:sync", "file:read", "file:write", "file:downloads", "network:origin", "network:external",
	"system:clipboard", "system:notifications", "device:camera", "device:microphone",
}

// Manifest is a manifest.json. As JSON it is the original, with its unknown keys.
type Manifest struct {
	manifestFields
	source jsontext.Value
}

type manifestFields struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Author      string `json:"author"`
	Main        string `json:"main"`
	Engines     struct {
		CADCAM string `json:"cadcam"`
	} `json:"engines"`
	Permissions   []string     `json:"permissions"`
	Dependencies  dependencies `json:"dependencies,omitzero"`
	Configuration struct {
		Properties map[string]property `json:"properties"`
	} `json:"configuration,omitzero"`
}

// MarshalJSON gives the manifest as its author wrote it.
func (m Manifest) MarshalJSON() ([]byte, error) {
	if m.source == nil {
		return json.Marshal(m.manifestFields)
	}
	return m.source, nil
}

// UnmarshalJSON reads a manifest, and does not check its rules.
func (m *Manifest) UnmarshalJSON(data []byte) error {
	if err := jsonfile.Decode(data, &m.manifestFields); err != nil {
		return err
	}
	m.source = slices.Clone(jsonfile.UTF8(data))
	return m.source.Compact()
}

// parseManifest checks every rule that needs no other file, and lists all that are broken.
func parseManifest(data []byte) (*Manifest, error) {
	var m Manifest
	if err := m.UnmarshalJSON(data); err != nil {
		return nil, invalid(manifestFile, []string{err.Error()})
	}
	if problems := m.problems(); problems != nil {
		return nil, invalid(manifestFile, problems)
	}
	return &m, nil
}

func (m *Manifest) problems() (problems []string) {
	report := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	for _, field := range [][2]string{
		{"id", m.ID}, {"name", m.Name}, {"version", m.Version}, {"description", m.Description},
		{"author", m.Author}, {"main", m.Main}, {"engines.cadcam", m.Engines.CADCAM},
	} {
		if strings.TrimSpace(field[1]) == "" {
			report("%s: is required", field[0])
		}
	}
	if problem := idProblem(m.ID); problem != "" && m.ID != "" {
		report("id: %s", problem)
	}
	if m.Version != "" && !isThreeNumbers(m.Version) {
		report("version: must be three numbers, such as 1.0.0")
	}
	if _, err := archive.CleanName(m.Main); err != nil {
		report("main: %v", err)
	}
	if m.Permissions == nil {
		report("permissions: is required, and may be []")
	}
	for _, permission := range m.Permissions {
		if !slices.Contains(permissions, permission) {
			report("permissions: %.60q is not one of %s", permission, strings.Join(permissionsLike(permission), ", "))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(m.Dependencies)) {
		if problem := idProblem(id); problem != "" {
			report("dependencies: %.60q %s", id, problem)
		} else if _, err := semver.NPM.ParseConstraint(m.Dependencies[id]); err != nil {
			report("dependencies.%s: %.60q is not a version range, such as ^1.2.0", id, m.Dependencies[id])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Configuration.Properties)) {
		if problem := m.Configuration.Properties[name].problem(name); problem != "" {
			report("configuration.properties.%s: %s", name, problem)
		}
	}
	return problems
}

func idProblem(id string) string {
	switch {
	case strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789._-") != "" || len(id) > maxID:
		return fmt.Sprintf("must be at most %d of a-z, 0-9, dot, underscore and hyphen", maxID)
	case strings.Trim(id, ".") == "":
		return "must hold more than dots"
	case slices.Contains(routeNames, id):
		return "is the name of a route: choose another"
	}
	return ""
}

func isThreeNumbers(version string) bool {
	parts := strings.SplitN(version, ".", 3)
	return len(parts) == 3 && !slices.ContainsFunc(parts, func(part string) bool { return part == "" || strings.Trim(part, "0123456789") != "" })
}

// permissionsLike returns the permissions of the same group, or all if there is no such group.
func permissionsLike(wrong string) []string {
	group, _, _ := strings.Cut(wrong, ":")
	if like := slices.DeleteFunc(slices.Clone(permissions), func(one string) bool { return !strings.HasPrefix(one, group+":") }); len(like) > 0 {
		return like
	}
	return permissions
}

// mainFile is Main as it is named on disk.
func (m *Manifest) mainFile() string {
	name, _ := archive.CleanName(m.Main)
	return name
}

func (m *Manifest) errNoMain() error {
	return invalid(manifestFile, []string{fmt.Sprintf("main: %q is not in the archive", m.Main)})
}

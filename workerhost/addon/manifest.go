package addon

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

const (
	manifestFile    = "aamio-addon.json"
	maxManifestSize = 1 << 20
	contract        = 2
	defaultDeadline = 30
)

// Manifest is an add-on's aamio-addon.json. Unknown keys are ignored.
type Manifest struct {
	Name            string             `json:"name"`
	Version         string             `json:"version"`
	Description     string             `json:"description"`
	Process         jsontext.Value     `json:"process"`
	DeadlineSeconds *float64           `json:"deadline_seconds"`
	Environment     []string           `json:"environment"`
	Commands        map[string]Command `json:"commands"`
	Tools           []Tool             `json:"tools"`
	Hosts           any                `json:"hosts"`

	processes []processEntry
}

// Command is one of an add-on's commands.
type Command struct {
	Help      string     `json:"help"`
	Arguments []Argument `json:"arguments"`
	// Runtime is false for a command that gets no state directory.
	Runtime *bool    `json:"runtime"`
	Needs   []string `json:"needs"`
}

// Argument is a command's "--option" or positional. Its value is one string.
type Argument struct {
	Name     string `json:"name"`
	Help     string `json:"help"`
	Required bool   `json:"required"`
	Subject  string `json:"subject"`
	Host     bool   `json:"host"`
}

// Tool is one of an add-on's tools.
type Tool struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	InputSchema jsontext.Value `json:"inputSchema"`
	Annotations Annotations    `json:"annotations"`
	Needs       []string       `json:"needs"`
	// Subject and Host name properties of the arguments.
	Subject struct {
		Partner string `json:"partner"`
		Message string `json:"message"`
	} `json:"subject"`
	Host string `json:"host"`
}

// Annotations are MCP's hints. Where one is nil, MCP assumes true.
type Annotations struct {
	ReadOnly    bool  `json:"readOnlyHint"`
	Destructive *bool `json:"destructiveHint"`
	Idempotent  bool  `json:"idempotentHint"`
	OpenWorld   *bool `json:"openWorldHint"`
}

// processEntry is one way to run the add-on. Only "command" has several arguments.
type processEntry struct {
	runtime   string
	arguments []string
}

// IsOption reports whether the argument is given as --name.
func (a Argument) IsOption() bool { return strings.HasPrefix(a.Name, "-") }

// Key is the argument's name in a request.
func (a Argument) Key() string { return strings.ReplaceAll(strings.TrimLeft(a.Name, "-"), "-", "_") }

// ToolPrefix starts the catalog name of every add-on's tool.
const ToolPrefix = "aamio_addon_"

// CatalogName is a tool's name with the add-on's prefix.
func (m *Manifest) CatalogName(tool Tool) string {
	prefix := ToolPrefix + m.Name + "_"
	return prefix + strings.TrimPrefix(tool.Name, prefix)
}

func (m *Manifest) restrictsHosts() bool { return m.Hosts != nil && m.Hosts != false }

// identity is what a manifest of any contract says of itself.
type identity struct {
	Contract *float64 `json:"aamio_addon"`
	Name     any      `json:"name"`
	Version  any      `json:"version"`
}

// parseManifest returns the identity even when the rest cannot be used.
func parseManifest(data []byte) (*Manifest, identity, error) {
	var id identity
	if err := jsonfile.Decode(data, &id); err != nil {
		return nil, identity{}, err
	}
	if id.Contract == nil {
		return nil, id, fmt.Errorf(`aamio_addon is missing: add "aamio_addon": %d`, contract)
	}
	if *id.Contract != contract {
		return nil, id, fmt.Errorf("it is written for contract %g, and this sidecar runs contract %d only", *id.Contract, contract)
	}
	m := &Manifest{}
	if err := jsonfile.Decode(data, m); err != nil {
		return nil, id, err
	}
	if m.DeadlineSeconds == nil {
		m.DeadlineSeconds = new(float64(defaultDeadline))
	}
	var found problems
	m.readProcesses(&found)
	m.check(&found)
	if err := found.err(); err != nil {
		return nil, id, err
	}
	if m.restrictsHosts() {
		m.addHostCommands()
	}
	return m, id, nil
}

// readProcesses keeps the author's order, and skips runtimes that we do not know.
func (m *Manifest) readProcesses(found *problems) {
	decoder := jsontext.NewDecoder(bytes.NewReader(m.Process))
	if opening, _ := decoder.ReadToken(); opening.Kind() == '{' {
		for decoder.PeekKind() == '"' {
			key, _ := decoder.ReadToken() // Decode has checked the syntax
			entry := processEntry{runtime: key.String(), arguments: []string{""}}
			value, _ := decoder.ReadValue()
			var target any = &entry.arguments[0]
			if entry.runtime == commandRuntime {
				target = &entry.arguments
			}
			if value.Kind() == 'n' || !slices.Contains([]string{pythonRuntime, phpRuntime, nodeRuntime, commandRuntime}, entry.runtime) {
				continue
			}
			if json.Unmarshal(value, target) != nil {
				entry.arguments = nil
			}
			m.processes = append(m.processes, entry)
		}
	}
	found.require(len(m.processes) > 0, "process must be an object with one or more of python, php, node and command")
}

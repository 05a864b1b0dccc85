package addon

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/workerhost/addon/internal/python"
)

const (
	lowerCase    = "abcdefghijklmnopqrstuvwxyz"
	upperCase    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits       = "0123456789"
	alphanumeric = lowerCase + upperCase + digits

	maxProblems = 10
)

type problems []string

func (p *problems) require(holds bool, format string, args ...any) {
	if !holds {
		*p = append(*p, plaintext.Cut(fmt.Sprintf(format, args...), 300))
	}
}

func (p *problems) err() error {
	if len(*p) == 0 {
		return nil
	}
	text := strings.Join((*p)[:min(len(*p), maxProblems)], "; ")
	if len(*p) > maxProblems {
		text += fmt.Sprintf("; and %d more", len(*p)-maxProblems)
	}
	return errors.New(text)
}

// isWord reports whether s is 1 to limit characters of alphabet and of inner, which may not come first.
func isWord(s string, limit int, alphabet, inner string) bool {
	return s != "" && len(s) <= limit && strings.IndexByte(alphabet, s[0]) >= 0 && strings.Trim(s, alphabet+inner) == ""
}

func isName(name string) bool {
	return isWord(name, 32, lowerCase+digits, "_-") && !slices.Contains([]string{"list", "enable", "disable", "run"}, name)
}

func (m *Manifest) check(found *problems) {
	found.require(isName(m.Name), "name must be 1-32 of a-z, 0-9, _ and -, start with a letter or digit, and not be list, enable, disable or run; it is %q", m.Name)
	found.require(strings.TrimSpace(m.Version) != "", "version must be a string that is not empty")
	found.require(*m.DeadlineSeconds >= 1 && *m.DeadlineSeconds <= MaxDeadline.Seconds(), "deadline_seconds must be from 1 to 120")
	for _, entry := range m.processes {
		entry.check(found)
	}
	for _, name := range m.Environment {
		found.require(isWord(name, 256, lowerCase+upperCase+"_", digits), "environment: %q is not a variable's name", name)
		found.require(!strings.HasPrefix(strings.ToUpper(name), "SIDECAR_"), "environment: %s is the sidecar's own, and no add-on gets it", name)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Commands)) {
		found.require(isWord(name, 64, alphanumeric, "_-.:"), "commands: %q must be one word that starts with a letter or digit", name)
		found.require(!m.isHostCommand(name), "commands: %s is taken, because hosts is set", name)
		m.Commands[name].check("commands."+name, found)
	}
	names := map[string]bool{}
	for i, tool := range m.Tools {
		tool.check(fmt.Sprintf("tools[%d]", i), found)
		name := m.CatalogName(tool)
		found.require(!names[name], "tools[%d]: another tool is named %s", i, name)
		names[name] = true
	}
}

func (e processEntry) check(found *problems) {
	first := ""
	if len(e.arguments) > 0 {
		first = e.arguments[0]
	}
	switch e.runtime {
	case pythonRuntime:
		found.require(python.IsModule(first) && !strings.HasSuffix(first, ".py"), "process.python must be a module, such as aamio_hello.process")
	case commandRuntime:
		found.require(first != "", `process.command must be a list of strings, such as ["./run", "--json"]`)
	default:
		found.require(filepath.IsLocal(filepath.FromSlash(first)), "process.%s must be the relative path of a file in the package", e.runtime)
	}
}

func (c Command) check(field string, found *problems) {
	keys, partners := map[string]bool{}, 0
	for i, argument := range c.Arguments {
		field := fmt.Sprintf("%s.arguments[%d]", field, i)
		found.require(isWord(strings.TrimPrefix(argument.Name, "--"), 64, alphanumeric, "_-") && argument.Name != "--help",
			"%s.name must be a word, or --word other than --help; it is %q", field, argument.Name)
		found.require(!keys[argument.Key()], "%s: another argument is named %s", field, argument.Key())
		keys[argument.Key()] = true
		found.require(slices.Contains([]string{"", partnerSubject, messageSubject}, argument.Subject), `%s.subject must be "partner" or "message"`, field)
		if argument.Subject == partnerSubject {
			partners++
		}
	}
	found.require(partners <= 1, "%s: only one argument can name the partner", field)
}

func (t Tool) check(field string, found *problems) {
	found.require(isWord(t.Name, 128, alphanumeric, "_-"), "%s.name must be 1-128 letters, digits, _ and -; it is %q", field, t.Name)
	found.require(strings.TrimSpace(t.Description) != "", "%s.description must say what the tool does", field)
	var schema struct {
		Type       any            `json:"type"`
		Properties map[string]any `json:"properties"`
	}
	isObject := t.InputSchema.Kind() == '{' && json.Unmarshal(t.InputSchema, &schema) == nil
	found.require(isObject && (schema.Type == nil || schema.Type == "object"), `%s.inputSchema must be a JSON Schema of "type": "object"`, field)
	// A misspelt host would leave the real argument unchecked.
	for _, property := range []string{t.Host, t.Subject.Partner} {
		_, declared := schema.Properties[property]
		found.require(property == "" || schema.Properties == nil || declared, "%s: inputSchema has no property %q", field, property)
	}
}

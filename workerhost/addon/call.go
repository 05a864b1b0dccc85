package addon

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
)

const (
	partnerSubject = "partner"
	messageSubject = "message"

	commandKind = "command"
	toolKind    = "tool"
	probeKind   = "probe"

	ownKeyNeed = "own_key"
)

// request is the process's standard input.
type request struct {
	Contract        int            `json:"aamio_addon"`
	Kind            string         `json:"kind"`
	Name            string         `json:"name"`
	Arguments       jsontext.Value `json:"arguments"`
	Subject         *subject       `json:"subject"`
	OwnKey          *keyring.Key   `json:"own_key"`
	StateDir        *string        `json:"state_dir"`
	DeadlineSeconds float64        `json:"deadline_seconds"`
	Host            struct {
		Version string `json:"version"`
		Runtime string `json:"runtime"`
	} `json:"aamio"`
}

type subject struct {
	Key              keyring.Key `json:"key"`
	Source           string      `json:"subject_source"`
	Partner          string      `json:"partner"`
	SignatureChecked *bool       `json:"signature_checked_locally"`
}

// call is a command or a tool. hosts, messages and partner are keys of its arguments.
type call struct {
	kind, name      string
	arguments       jsontext.Value
	needs           []string
	stateless       bool
	hosts, messages []string
	partner         string
	tool            *Tool // nil for a command
}

// RunCommand runs one of a's commands, and blocks until it ends. values holds
// the arguments that were given, by their Key. The error is a *Refusal, a
// *Failure, ctx's, or a fault of our own files.
func (r *Registry) RunCommand(ctx context.Context, a *Addon, name string, values map[string]string) (Answer, error) {
	if err := r.checkConsent(a); err != nil {
		return Answer{}, err
	}
	command, known := a.Manifest.Commands[name]
	if !known {
		return Answer{}, refuse("unknown_command", `The add-on %s has no command %q. 'sidecar addon %[1]s --help' lists those it has.`, a.Name, name)
	}
	c := call{kind: commandKind, name: name, needs: command.Needs, stateless: command.Runtime != nil && !*command.Runtime}
	arguments := map[string]any{}
	for _, argument := range command.Arguments {
		key := argument.Key()
		switch value, given := values[key]; {
		case !utf8.ValidString(value):
			return Answer{}, refuse(InvalidArguments, "The value of %s is not UTF-8 text.", argument.Name)
		case given:
			arguments[key] = value
		case argument.Required || !argument.IsOption():
			return Answer{}, refuse(InvalidArguments, `The argument %s is required. See 'sidecar addon %s %s --help'.`, argument.Name, a.Name, name)
		default:
			arguments[key] = nil
		}
		if argument.Host {
			c.hosts = append(c.hosts, key)
		}
		switch argument.Subject {
		case partnerSubject:
			c.partner = key
		case messageSubject:
			c.messages = append(c.messages, key)
		}
	}
	if a.Manifest.isHostCommand(name) {
		return r.runHostCommand(a, name, values["host"])
	}
	c.arguments = encode(arguments)
	return r.call(ctx, a, c)
}

// CallTool runs one of a's tools, as RunCommand does. The caller has checked
// the arguments against the tool's schema.
func (r *Registry) CallTool(ctx context.Context, a *Addon, tool Tool, arguments []byte) (Answer, error) {
	if err := r.checkConsent(a); err != nil {
		return Answer{}, err
	}
	return r.call(ctx, a, call{
		kind: toolKind, name: tool.Name, tool: &tool, arguments: arguments, needs: tool.Needs,
		hosts: []string{tool.Host}, messages: []string{tool.Subject.Message}, partner: tool.Subject.Partner,
	})
}

func (r *Registry) call(ctx context.Context, a *Addon, c call) (Answer, error) {
	// A repeated key is an error here, so the add-on reads the value that was checked.
	var fields map[string]jsontext.Value
	if err := json.Unmarshal(c.arguments, &fields); err != nil || fields == nil {
		return Answer{}, refuse(InvalidArguments, "The arguments must be one JSON object, in UTF-8 and with no repeated key.")
	}
	// text is empty for a value that is no string, which no host or key is named.
	lookUp := func(key string) (text string, given bool) {
		value := fields[key]
		_ = json.Unmarshal(value, &text)
		return text, key != "" && value != nil && value.Kind() != 'n'
	}
	if unmet := unmetNeed(c.kind, c.name, c.needs); unmet != "" {
		return Answer{}, refuse("need_unavailable", "The add-on %s was not started: %s. Run that one with aamio itself.", a.Name, unmet)
	}
	if c.tool != nil {
		if err := c.tool.checkNames(fields); err != nil {
			return Answer{}, err
		}
	}
	subjects := slices.DeleteFunc(append([]string{c.partner}, c.messages...), func(key string) bool { return key == "" })
	named := slices.DeleteFunc(slices.Clone(subjects), func(key string) bool {
		_, given := lookUp(key)
		return !given
	})
	switch {
	case len(named) > 1, len(named) == 0 && len(subjects) > 0 && c.tool != nil:
		return Answer{}, refuse("choose_subject", "The call must name exactly one subject, and names %d. Give %s.", len(named), strings.Join(subjects, " or "))
	case len(named) == 1 && slices.Contains(c.messages, named[0]):
		return Answer{}, refuse("source_unavailable", "The sidecar reads no messages, so it has no key for one. Name a partner instead.")
	}
	req := request{Kind: c.kind, Name: c.name, Arguments: c.arguments, DeadlineSeconds: *a.Manifest.DeadlineSeconds}
	if name, given := lookUp(c.partner); given {
		key, err := r.keys.Lookup(name)
		if errors.Is(err, keyring.ErrUnknown) {
			return Answer{}, refuse("invalid_partner", `No trusted key is named %.80q. 'sidecar key list' shows them, and 'sidecar key trust NAME KEY' adds one.`, name)
		} else if err != nil {
			return Answer{}, err
		}
		req.Subject = &subject{Key: key, Source: partnerSubject, Partner: name}
	}
	for _, key := range c.hosts {
		if host, given := lookUp(key); given && a.Manifest.restrictsHosts() {
			canonical, err := r.checkHost(a, host)
			if err != nil {
				return Answer{}, err
			}
			req.Arguments = withMember(req.Arguments, key, canonical)
		}
	}
	if slices.Contains(c.needs, ownKeyNeed) {
		private, err := r.keys.Own()
		if err != nil {
			return Answer{}, err
		}
		req.OwnKey = new(keyring.Public(private))
	}
	if !c.stateless {
		dir := filepath.Join(r.config.StateDir, "addons", a.Name)
		if err := makePrivate(dir); err != nil {
			return Answer{}, err
		}
		req.StateDir = &dir
	}
	return r.run(ctx, a, req, a.Manifest.Environment)
}

// withMember replaces the value of one member of a valid object, and keeps the text of the others.
func withMember(object jsontext.Value, name, value string) jsontext.Value {
	members := jsontext.NewDecoder(bytes.NewReader(object))
	_, _ = members.ReadToken()
	for members.PeekKind() == '"' {
		key, _ := members.ReadToken()
		matches := key.String() == name
		if old, _ := members.ReadValue(); matches {
			end := int(members.InputOffset())
			return slices.Concat(object[:end-len(old)], encode(value), object[end:])
		}
	}
	return object
}

func makePrivate(dir string) error {
	if info, err := os.Stat(dir); err == nil && info.Mode() == os.ModeDir|0o700 {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.Chmod(dir, 0o700)
}

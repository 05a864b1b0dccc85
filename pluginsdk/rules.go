package pluginsdk

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/suggest"
)

func (in *Inspection) checkManifest(root value) {
	o, ok := in.object(root, "id", "name", "version", "apiVersion", "entry", "platform", "capabilities", "signature", "dev", "stateless", "contributes", "access")
	if !ok {
		return
	}
	if other := otherContract(o); other != "" {
		in.fail(root, other, "")
		return
	}
	m := in.Manifest
	m.ID = o.text("id", respelt(CheckID, '-'))
	m.Name = o.text("name", notEmpty)
	m.Version = o.text("version", versionRule)
	if number, ok := o.optional("apiVersion"); ok && string(number.raw) == APIVersion {
		in.fail(number, "must be a string, not a number", `write "1", in quotes`)
	} else {
		m.APIVersion = o.text("apiVersion", apiVersionRule)
	}
	m.Entry = o.text("entry", entryRule)
	if platform, ok := o.optional("platform"); ok {
		m.Platform = Platform(in.text(platform, platformRule))
	}
	if list, ok := o.required("capabilities"); ok && in.is(list, '[') {
		m.Capabilities = []Capability{}
		for _, item := range in.children(list) {
			if name := in.text(item, capabilityRule); name != "" {
				m.Capabilities = append(m.Capabilities, Capability(name))
			}
		}
	}
	m.Signature = o.optionalText("signature")
	m.Dev = o.optionalFlag("dev")
	m.Stateless = o.optionalFlag("stateless")
	if access, ok := o.optional("access"); ok {
		m.Access = in.checkAccess(access)
	}
	if contributes, ok := o.optional("contributes"); ok {
		m.Contributes = in.checkContributions(contributes)
	}
}

// otherContract recognises the two other manifests that the sidecar reads, for
// which a list of missing fields would send their author the wrong way.
func otherContract(o object) string {
	has := func(key string) bool {
		_, ok := o.optional(key)
		return ok
	}
	switch {
	case has("apiVersion") || has("entry"):
		return ""
	case has("aamio_addon"):
		return "this is the manifest of an add-on: " + addonAdvice
	case has("main") && (has("permissions") || has("engines")):
		return "this is the manifest of a browser plugin: " + browserAdvice
	}
	return ""
}

func (in *Inspection) checkContributions(v value) Contributions {
	o, ok := in.object(v, "aiTools", "commands", "panels", "postProcessors", "operations")
	if !ok {
		return Contributions{}
	}
	exports := func(key string) []Export {
		return contributions(o, key, []string{"id", "title", "entry"}, notEmpty, func(id string, item object) Export {
			return Export{ID: id, Title: item.text("title", notEmpty), Entry: item.text("entry", notEmpty)}
		})
	}
	return Contributions{
		AITools: contributions(o, "aiTools", []string{"id", "description", "kind", "parameters", "output", "entry"}, respelt(checkToolID, '_'), readTool),
		Commands: contributions(o, "commands", []string{"id", "title", "keybinding"}, notEmpty, func(id string, item object) Command {
			return Command{ID: id, Title: item.text("title", notEmpty), Keybinding: item.optionalText("keybinding")}
		}),
		Panels: exports("panels"), PostProcessors: exports("postProcessors"), Operations: exports("operations"),
	}
}

// contributions reads one list. An item that fails keeps its place, so indexes match the file's.
func contributions[T any](o object, key string, known []string, idRule rule, read func(id string, item object) T) []T {
	list, ok := o.optional(key)
	if !ok || !o.in.is(list, '[') {
		return nil
	}
	var all []T
	firstWith := map[string]value{}
	for _, v := range o.in.children(list) {
		var one T
		if item, ok := o.in.object(v, known...); ok {
			id := item.text("id", idRule)
			if first, taken := firstWith[id]; taken {
				at, _ := item.optional("id")
				o.in.fail(at, fmt.Sprintf("%s is already the id of %s", quote(id), first.field()), "")
			} else if id != "" {
				firstWith[id] = v
			}
			one = read(id, item)
		}
		all = append(all, one)
	}
	return all
}

func readTool(id string, item object) AITool {
	tool := AITool{ID: id, Description: item.text("description", descriptionRule), Kind: ToolKind(item.text("kind", kindRule)), Entry: item.text("entry", notEmpty)}
	if parameters, ok := item.optional("parameters"); ok {
		tool.Parameters = compact(parameters.raw)
	}
	if output, ok := item.optional("output"); ok {
		tool.Output = compact(output.raw)
	}
	return tool
}

// compact returns a copy of valid JSON without spaces or repeated keys.
func compact(raw jsontext.Value) json.RawMessage {
	out := raw.Clone()
	if out.Compact(jsontext.AllowDuplicateNames(false)) == nil {
		return json.RawMessage(out)
	}
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	_ = decoder.Decode(&tree)
	out, _ = json.Marshal(tree)
	return json.RawMessage(out)
}

func notEmpty(text string) (string, string, error) {
	if text == "" {
		return "", "", errors.New("must not be empty")
	}
	return text, "", nil
}

// repaired applies check, and on failure suggests the first repair that passes it.
func repaired(text string, check func(string) error, repairs func() []string) (string, string, error) {
	err := check(text)
	if err == nil {
		return text, "", nil
	}
	for _, repair := range repairs() {
		if check(repair) == nil {
			return "", fmt.Sprintf("did you mean %s?", quote(repair)), err
		}
	}
	return "", "", err
}

func respelt(check func(string) error, separator rune) rule {
	return func(text string) (string, string, error) {
		return repaired(text, check, func() []string { return []string{respell(text, separator)} })
	}
}

func versionRule(text string) (string, string, error) {
	return repaired(text, checkVersion, func() []string {
		bare, _, _ := strings.Cut(strings.Trim(text, "vV "), "+")
		return []string{bare, bare + ".0", bare + ".0.0"}
	})
}

func apiVersionRule(text string) (string, string, error) {
	if text != APIVersion {
		return "", "", fmt.Errorf("this host runs API version %q, not %s", APIVersion, quote(text))
	}
	return text, "", nil
}

func entryRule(text string) (string, string, error) {
	entry, err := cleanEntry(text)
	return entry, "", err
}

func lengthInJS(text string) (length int) {
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}

func descriptionRule(text string) (string, string, error) {
	if length := lengthInJS(text); length < 10 || length > 2000 {
		return "", "", fmt.Errorf("must have 10 to 2,000 characters, and has %d", length)
	}
	return text, "", nil
}

func capabilityRule(text string) (string, string, error) {
	return oneOf(text, "a capability", Capabilities())
}

func platformRule(text string) (string, string, error) {
	return oneOf(text, "a platform", []Platform{PlatformWeb, PlatformNode})
}

func kindRule(text string) (string, string, error) {
	return oneOf(text, "a kind of tool", []ToolKind{Read, Write})
}

func oneOf[T ~string](text, what string, allowed []T) (string, string, error) {
	if slices.Contains(allowed, T(text)) {
		return text, "", nil
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	hint := suggest.DidYouMean(text, names)
	if hint == "" {
		hint = "use one of " + strings.Join(names, ", ")
	}
	return "", hint, fmt.Errorf("%s is not %s", quote(text), what)
}

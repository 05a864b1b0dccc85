package resolve

import (
	"bytes"
	"fmt"
	"iter"
	"path"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// mapped resolves a key through a package's "exports" or "imports".
func (f *Folder) mapped(pkg *packageJSON, field string, table jsontext.Value, key string, i Import) (string, error) {
	entries := map[string]jsontext.Value{}
	for name, value := range members(table) {
		if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") {
			entries[name] = value
		}
	}
	if len(entries) == 0 {
		entries["."] = table
	}
	entry, star := bestMatch(entries, key)
	target, _ := f.chooseTarget(entry, i.Require)
	target = strings.ReplaceAll(target, "*", star)
	switch {
	case strings.HasPrefix(target, "./"):
		return f.file(path.Join(pkg.dir, target))
	case target != "" && field == "imports":
		i.Specifier = target
		return f.installed(pkg.dir, i)
	}
	platform := "without Node"
	if f.Node {
		platform = "on Node"
	}
	return "", fmt.Errorf("%q in %s has no %q that runs %s", field, path.Join(pkg.dir, "package.json"), key, platform)
}

// bestMatch picks the entry for key: the exact one, or else the pattern with
// the longest text before its "*". star is what the "*" matched.
func bestMatch[T any](entries map[string]T, key string) (entry T, star string) {
	if exact, ok := entries[key]; ok {
		return exact, ""
	}
	bestPrefix, bestLength := -1, 0
	for pattern, candidate := range entries {
		prefix, suffix, isPattern := strings.Cut(pattern, "*")
		if !isPattern || len(key) < len(pattern) || !strings.HasPrefix(key, prefix) || !strings.HasSuffix(key, suffix) {
			continue
		}
		if len(prefix) > bestPrefix || len(prefix) == bestPrefix && len(pattern) > bestLength {
			bestPrefix, bestLength = len(prefix), len(pattern)
			entry, star = candidate, key[len(prefix):len(key)-len(suffix)]
		}
	}
	return entry, star
}

// chooseTarget follows conditions in the order that the package lists them. A null target matches, and is empty.
func (f *Folder) chooseTarget(value jsontext.Value, require bool) (target string, matched bool) {
	switch value.Kind() {
	case '"', 'n':
		return target, json.Unmarshal(value, &target) == nil
	case '[':
		var fallbacks []jsontext.Value
		_ = json.Unmarshal(value, &fallbacks) // it was parsed before
		for _, fallback := range fallbacks {
			if target, matched = f.chooseTarget(fallback, require); target != "" {
				break
			}
		}
	case '{':
		for condition, nested := range members(value) {
			if f.holds(condition, require) {
				if target, matched = f.chooseTarget(nested, require); matched {
					break
				}
			}
		}
	}
	return target, matched
}

// holds describes a plugin's platform: Node, or else a web worker, which has neither Node nor a DOM.
// "bun" and "node-addons" never hold, because such builds call for what no plugin has.
func (f *Folder) holds(condition string, require bool) bool {
	switch condition {
	case "default":
		return true
	case "node", "module-sync":
		return f.Node
	case "worker", "browser", "module":
		return !f.Node
	case "import":
		return !require
	case "require":
		return require
	}
	return false
}

// members yields an object's members in order, and nothing for another value.
func members(object jsontext.Value) iter.Seq2[string, jsontext.Value] {
	return func(yield func(string, jsontext.Value) bool) {
		decoder := jsontext.NewDecoder(bytes.NewReader(object), jsontext.AllowDuplicateNames(true))
		if open, _ := decoder.ReadToken(); open.Kind() != '{' {
			return
		}
		for decoder.PeekKind() == '"' {
			token, _ := decoder.ReadToken()
			name := token.String()
			if value, err := decoder.ReadValue(); err != nil || !yield(name, value.Clone()) {
				return
			}
		}
	}
}

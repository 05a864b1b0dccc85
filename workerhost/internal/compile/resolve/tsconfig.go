package resolve

import (
	"cmp"
	"path"
	"strings"

	"github.com/go-json-experiment/json"
)

// tsconfig is a tsconfig.json merged with those that it extends.
type tsconfig struct {
	options  map[string]any
	baseURL  string
	paths    map[string]any
	pathsDir string
}

// UseTSConfig reads the tsconfig.json or jsconfig.json nearest to entry, and
// applies its "paths" and "baseUrl" to later imports. It returns the other
// options as one tsconfig.json that refers to no file.
func (f *Folder) UseTSConfig(entry string) (string, error) {
	f.tsconfig = tsconfig{options: map[string]any{}}
	if name := f.nearestTSConfig(path.Dir(entry)); name != "" {
		if err := f.mergeTSConfig(name, map[string]bool{}); err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(map[string]any{"compilerOptions": f.tsconfig.options})
	return string(text), err
}

func (f *Folder) nearestTSConfig(dir string) string {
	for ; ; dir = path.Dir(dir) {
		for _, base := range []string{"tsconfig.json", "jsconfig.json"} {
			if name, err := f.File(path.Join(dir, base)); err == nil {
				return name
			}
		}
		if dir == "." {
			return ""
		}
	}
}

func (f *Folder) mergeTSConfig(name string, seen map[string]bool) error {
	if seen[name] {
		return nil
	}
	seen[name] = true
	var file struct {
		Extends any            `json:"extends"`
		Options map[string]any `json:"compilerOptions"`
	}
	if err := f.decode(name, &file); err != nil {
		return err
	}
	bases, many := file.Extends.([]any)
	if !many {
		bases = []any{file.Extends}
	}
	for _, base := range bases {
		// A base that was left behind with the author's development tools is no reason to refuse the plugin.
		if specifier, _ := base.(string); specifier != "" {
			if found := f.baseTSConfig(name, specifier); found != "" {
				if err := f.mergeTSConfig(found, seen); err != nil {
					return err
				}
			}
		}
	}
	for option, value := range file.Options {
		switch option {
		case "baseUrl":
			if dir, ok := value.(string); ok {
				f.tsconfig.baseURL = path.Join(path.Dir(name), dir)
			}
		case "paths":
			f.tsconfig.paths, _ = value.(map[string]any)
			f.tsconfig.pathsDir = path.Dir(name)
		default:
			f.tsconfig.options[option] = value
		}
	}
	return nil
}

func (f *Folder) baseTSConfig(from, specifier string) string {
	for _, suffix := range []string{"", ".json", "/tsconfig.json"} {
		if name, err := f.specifier(Import{Specifier: specifier + suffix, Importer: from, Require: true}); err == nil && path.Ext(name) == ".json" {
			return name
		}
	}
	return ""
}

// candidates lists the names that "paths" and "baseUrl" give to a specifier.
func (t tsconfig) candidates(specifier string) (names []string) {
	entry, star := bestMatch(t.paths, specifier)
	targets, _ := entry.([]any)
	for _, target := range targets {
		if pattern, ok := target.(string); ok && !strings.HasSuffix(pattern, ".d.ts") {
			names = append(names, path.Join(cmp.Or(t.baseURL, t.pathsDir), strings.Replace(pattern, "*", star, 1)))
		}
	}
	if t.baseURL != "" {
		names = append(names, path.Join(t.baseURL, specifier))
	}
	return names
}

package resolve

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// packageJSON is loosely typed, as published packages are.
type packageJSON struct {
	dir         string
	Name        any            `json:"name"`
	Main        any            `json:"main"`
	Module      any            `json:"module"`
	Browser     any            `json:"browser"`
	SideEffects any            `json:"sideEffects"`
	Exports     jsontext.Value `json:"exports"`
	Imports     jsontext.Value `json:"imports"`
}

// ReadJSON returns a file that may have comments and trailing commas as plain
// JSON. A syntax error is pluginsdk.Problems.
func (f *Folder) ReadJSON(name string) (jsontext.Value, error) {
	return readJSON(name, f.ReadText)
}

func readJSON(name string, read func(name string) ([]byte, error)) (jsontext.Value, error) {
	data, err := read(name)
	if err != nil {
		return nil, err
	}
	// hujson wants a line comment to end in a newline.
	plain, err := hujson.Standardize(append(data, '\n'))
	if err == nil {
		return plain, nil
	}
	problem := pluginsdk.Problem{File: name, Message: "this is not valid JSON"}
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &problem.Line, &problem.Column); scanErr == nil {
		problem.Message += ": " + strings.SplitN(err.Error(), ": ", 3)[2]
	}
	return nil, pluginsdk.Problems{problem}
}

func (f *Folder) decode(name string, v any) error {
	data, err := readJSON(name, f.readSettings)
	if err != nil {
		return err
	}
	if json.Unmarshal(data, v, jsontext.AllowDuplicateNames(true)) == nil {
		return nil
	}
	problem := pluginsdk.Problem{File: name, Message: "a field has the wrong type"}
	if located, ok := errors.AsType[*jsonfile.Error](jsonfile.Decode(data, v)); ok {
		problem.Line, problem.Column, problem.Message = located.Line, located.Column, located.Message
	}
	return pluginsdk.Problems{problem}
}

// packageIn returns a folder's package.json, or nil.
func (f *Folder) packageIn(dir string) (*packageJSON, error) {
	load, _ := f.packages.LoadOrStore(dir, sync.OnceValues(func() (*packageJSON, error) {
		pkg := &packageJSON{dir: dir}
		err := f.decode(path.Join(dir, "package.json"), pkg)
		if errors.Is(err, ErrNotFound) || errors.Is(err, ErrOutside) {
			return nil, nil
		}
		if f.Node {
			pkg.Browser = nil
		}
		return pkg, err
	}))
	return load.(func() (*packageJSON, error))()
}

// enclosingPackage returns the nearest package.json, or an empty one.
func (f *Folder) enclosingPackage(dir string) (*packageJSON, error) {
	for ; ; dir = path.Dir(dir) {
		// A nested {"type": "module"} marks a build's format, and is not the package.
		if pkg, err := f.packageIn(dir); err != nil || pkg != nil && (pkg.Name != nil || pkg.Imports != nil || pkg.Browser != nil) {
			return pkg, err
		}
		if dir == "." || path.Base(dir) == "node_modules" {
			return &packageJSON{dir: dir}, nil
		}
	}
}

func (p *packageJSON) hasExports() bool { return len(p.Exports) > 0 && p.Exports.Kind() != 'n' }

// mainFiles prefers a package's browser build, because the others may need Node.
func (p *packageJSON) mainFiles(mainFirst bool) (files []string) {
	if p == nil {
		return nil
	}
	fields := []any{p.Browser, p.Module, p.Main}
	if mainFirst {
		fields = []any{p.Browser, p.Main, p.Module}
	}
	for _, field := range fields {
		if file, _ := field.(string); file != "" {
			files = append(files, file)
		}
	}
	return files
}

// browser looks in the "browser" field's replacements. An empty one switches the module off.
func (p *packageJSON) browser(key string) (replacement string, replaced bool) {
	replacements, _ := p.Browser.(map[string]any)
	replacement, replaced = replacements[key].(string)
	return replacement, replaced || replacements[key] == false
}

func (p *packageJSON) browserFile(name string) (replacement string, replaced bool) {
	file := strings.TrimPrefix(name, p.dir+"/")
	for _, key := range []string{"./" + file, file, "./" + strings.TrimSuffix(file, ".js")} {
		if replacement, replaced = p.browser(key); replaced {
			break
		}
	}
	return replacement, replaced
}

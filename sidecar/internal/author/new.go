// Package author is a plugin author's loop: start a plugin, check it, test it,
// and do so again on every save.
package author

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/pluginsdk"
	sdk "github.com/pluginhost/pluginhost/pluginsdk/js"
)

//go:embed template
var template embed.FS

// New writes a working plugin into dir, with a test, and with the declarations
// and the schema that an editor needs. If a file is in the way, it writes nothing.
func New(id, dir string) error {
	if err := pluginsdk.CheckID(id); err != nil {
		return err
	}
	files, err := scaffold(id)
	if err != nil {
		return err
	}
	for _, name := range append([]string{pluginsdk.ManifestFile}, slices.Sorted(maps.Keys(files))...) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s already exists: choose another folder with --dir", filepath.Join(dir, name))
		}
	}
	if err := os.MkdirAll(filepath.Join(dir, editorFolder), 0o777); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

const editorFolder = ".sidecar"

func scaffold(id string) (map[string][]byte, error) {
	name := strings.ReplaceAll(id[strings.LastIndexByte(id, '.')+1:], "-", " ")
	fill := strings.NewReplacer("PLUGIN_ID", id, "PLUGIN_NAME", strings.ToUpper(name[:1])+name[1:])
	files := map[string][]byte{}
	for _, part := range []struct {
		from          fs.FS
		pattern, into string
	}{
		{template, "template/*", "."},
		{sdk.Packages, "plugin-sdk/dist/*.d.ts", editorFolder},
		{sdk.Packages, "plugin-sdk/plugin.schema.json", editorFolder},
	} {
		sources, _ := fs.Glob(part.from, part.pattern)
		for _, source := range sources {
			content, err := fs.ReadFile(part.from, source)
			if err != nil {
				return nil, err
			}
			files[path.Join(part.into, strings.TrimSuffix(path.Base(source), ".tmpl"))] = []byte(fill.Replace(string(content)))
		}
	}
	return files, nil
}

package addon

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// npmPrefix tells an npm package from a Python one in addons.json, as in aamio's.
const npmPrefix = "npm:"

// npmInstallations are those of the current project, of aamio's own folder for them, and of "npm install -g".
func npmInstallations() []installation {
	found := npmPackagesIn(resolveFrom(".", "."))
	for i := range found {
		found[i].inProject = true
	}
	aamioHome := resolveFrom(".", cmp.Or(os.Getenv("AAMIO_HOME"), "~/.aamio"))
	found = append(found, npmPackagesIn(filepath.Join(aamioHome, "addon-packages", "npm"))...)
	for _, prefix := range npmGlobalPrefixes() {
		if runtime.GOOS != "windows" {
			prefix = filepath.Join(prefix, "lib")
		}
		found = append(found, npmPackagesIn(prefix)...)
	}
	return found
}

// npmGlobalPrefixes reads what "npm prefix -g" would, because starting npm takes long.
func npmGlobalPrefixes() []string {
	set := cmp.Or(os.Getenv("npm_config_prefix"), os.Getenv("NPM_CONFIG_PREFIX"))
	settings, _ := jsonfile.ReadFile(resolveFrom(".", "~/.npmrc"), maxManifestSize)
	for line := range strings.Lines(string(jsonfile.UTF8(settings))) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "prefix" {
			set = cmp.Or(set, strings.Trim(value, " \t\r\n\"'"))
		}
	}
	node, err := exec.LookPath(nodeRuntime)
	switch {
	case set != "":
		return []string{resolveFrom(".", set)}
	case err != nil:
		return nil
	case runtime.GOOS == "windows":
		return []string{filepath.Join(os.Getenv("APPDATA"), "npm"), filepath.Dir(node)}
	}
	// Homebrew's prefix is that of the link to Node, and Debian's is /usr/local.
	target, _ := filepath.EvalSymlinks(node)
	prefixes := []string{filepath.Dir(filepath.Dir(node)), filepath.Dir(filepath.Dir(cmp.Or(target, node)))}
	if slices.Contains(prefixes, "/usr") {
		prefixes = append(prefixes, "/usr/local")
	}
	return slices.Compact(prefixes)
}

func npmPackagesIn(project string) (found []installation) {
	for _, name := range npmPackageNames(project) {
		dir := filepath.Join(project, "node_modules", name)
		if filepath.IsLocal(name) && declaredManifest(dir) != "" {
			found = append(found, installation{pkg: npmPrefix + name, name: path.Base(name), source: npmSource, dir: dir})
		}
	}
	return found
}

// npmPackageNames leaves out what other packages brought with them, if there is a package.json to tell.
func npmPackageNames(project string) (names []string) {
	var file struct {
		Required    map[string]any `json:"dependencies"`
		Development map[string]any `json:"devDependencies"`
		Optional    map[string]any `json:"optionalDependencies"`
	}
	_ = jsonfile.Load(filepath.Join(project, "package.json"), &file)
	for _, list := range []map[string]any{file.Required, file.Optional, file.Development} {
		names = append(names, slices.Sorted(maps.Keys(list))...)
	}
	if len(names) > 0 {
		return names
	}
	modules := os.DirFS(filepath.Join(project, "node_modules"))
	plain, _ := fs.Glob(modules, "[^@.]*")
	scoped, _ := fs.Glob(modules, "@*/*")
	return append(plain, scoped...)
}

// declaredManifest returns the path that a folder's package.json gives for the manifest, or "".
func declaredManifest(dir string) string {
	var file struct {
		Manifest string `json:"aamioAddon"`
	}
	_ = jsonfile.Load(filepath.Join(dir, "package.json"), &file)
	return file.Manifest
}

package addon

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/workerhost/addon/internal/python"
)

// installation is a package that claims to be an add-on.
type installation struct {
	// pkg is its name in addons.json: a Python package, vendor/name, or a folder's absolute path.
	pkg string
	// name stands in when the manifest gives none.
	name   string
	source string
	// dir is empty when the package is named but is not there.
	dir string
}

// discover reads files only. With a nil interpreter it leaves Python's packages out.
func discover(interpreter *python.Interpreter) []installation {
	found := namedInstallations(interpreter)
	if interpreter != nil {
		for _, point := range interpreter.EntryPoints("aamio.addons", manifestFile) {
			found = append(found, installation{point.Package, point.Name, "python", point.Dir})
		}
	}
	for _, vendor := range composerVendorDirs() {
		found = append(found, composerInstallations(vendor)...)
	}
	// Of several copies, the first that is there counts.
	var distinct []installation
	for _, next := range found {
		switch i := slices.IndexFunc(distinct, func(seen installation) bool { return seen.pkg == next.pkg }); {
		case i < 0:
			distinct = append(distinct, next)
		case distinct[i].dir == "":
			distinct[i] = next
		}
	}
	return distinct
}

func namedInstallations(interpreter *python.Interpreter) (found []installation) {
	const source = "AAMIO_ADDONS"
	for item := range strings.SplitSeq(os.Getenv(source), ",") {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		named := installation{pkg: item, name: filepath.Base(item), source: source}
		if python.IsModule(item) && interpreter != nil {
			named.dir = interpreter.Locate(item, manifestFile)
		}
		if folder, err := filepath.Abs(item); err == nil && named.dir == "" {
			if info, err := os.Stat(folder); err == nil && info.IsDir() {
				named.pkg, named.name, named.dir = folder, filepath.Base(folder), folder
			} else if !python.IsModule(item) {
				named.pkg = folder
			}
		}
		found = append(found, named)
	}
	return found
}

// composerVendorDirs are the current project's and the user's global one.
func composerVendorDirs() (dirs []string) {
	homes := []string{os.Getenv("COMPOSER_HOME")}
	if homes[0] == "" {
		config, _ := os.UserConfigDir()
		home, _ := os.UserHomeDir()
		homes = []string{filepath.Join(config, "composer"), filepath.Join(home, ".composer")}
	}
	if project, err := filepath.Abs(cmp.Or(os.Getenv("COMPOSER_VENDOR_DIR"), "vendor")); err == nil {
		dirs = append(dirs, project)
	}
	for _, home := range homes {
		if global, err := filepath.Abs(filepath.Join(home, "vendor")); err == nil {
			dirs = append(dirs, global)
		}
	}
	return dirs
}

type composerPackage struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	InstallPath string `json:"install-path"`
	Extra       any    `json:"extra"` // other packages put anything here
}

func composerInstallations(vendor string) (found []installation) {
	const kind = "aamio-addon"
	content, _ := jsonfile.ReadFile(filepath.Join(vendor, "composer", "installed.json"), jsonfile.MaxSize)
	if !bytes.Contains(content, []byte(kind)) {
		return nil
	}
	var installed struct {
		Packages []composerPackage `json:"packages"`
	}
	// Composer 1 writes the list alone.
	if jsonfile.Decode(content, &installed) != nil && jsonfile.Decode(content, &installed.Packages) != nil {
		return nil
	}
	for _, p := range installed.Packages {
		if p.Type != kind || p.Name == "" {
			continue
		}
		dir := cmp.Or(p.InstallPath, "../"+p.Name)
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(vendor, "composer", dir)
		}
		extra, _ := p.Extra.(map[string]any)
		own, _ := extra[kind].(map[string]any)
		name, _ := own["name"].(string)
		found = append(found, installation{p.Name, cmp.Or(name, p.Name), "composer", dir})
	}
	return found
}

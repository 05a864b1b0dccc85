package addon

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/workerhost/addon/internal/python"
)

// The places where add-ons are found.
const (
	namedSource    = "AAMIO_ADDONS"
	pythonSource   = "python"
	composerSource = "composer"
	npmSource      = "npm"
)

// installation is a package that claims to be an add-on.
type installation struct {
	// pkg is its name in addons.json: a Python package, vendor/name, npm:name, or a folder's absolute path.
	pkg string
	// name stands in when the manifest gives none.
	name   string
	source string
	// dir is empty when the package is named but is not there.
	dir string
	// inProject is set if it was found through the working directory.
	inProject bool
}

// discover reads files only. With a nil interpreter it leaves Python's packages out.
// Without withNPM it leaves out npm's, which take a file each to find.
func discover(interpreter *python.Interpreter, enabled []string, withNPM bool) []installation {
	found := namedInstallations(interpreter)
	if interpreter != nil {
		for _, point := range interpreter.EntryPoints("aamio.addons", manifestFile) {
			found = append(found, installation{pkg: point.Package, name: point.Name, source: pythonSource, dir: point.Dir})
		}
		for _, pkg := range enabled { // it may have been named in another process's AAMIO_ADDONS
			if python.IsModule(pkg) {
				found = append(found, installation{pkg: pkg, name: pkg, source: pythonSource, dir: interpreter.Locate(pkg, manifestFile)})
			}
		}
	}
	found = append(found, composerInstallations()...)
	if withNPM {
		found = append(found, npmInstallations()...)
	}
	// Of several copies, the first that is there counts.
	var distinct []installation
	for _, next := range found {
		switch i := slices.IndexFunc(distinct, func(seen installation) bool { return seen.pkg == next.pkg }); {
		case i < 0:
			distinct = append(distinct, next)
		case distinct[i].dir == "" && next.dir != "":
			distinct[i] = next
		}
	}
	return distinct
}

func namedInstallations(interpreter *python.Interpreter) (found []installation) {
	for item := range strings.SplitSeq(os.Getenv(namedSource), ",") {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		named := installation{pkg: item, name: filepath.Base(item), source: namedSource}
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

// manifestPath is where an add-on's manifest belongs. An npm package says so itself.
func (i installation) manifestPath() string {
	usual := filepath.Join(i.dir, manifestFile)
	if i.source != npmSource && isFile(usual) {
		return usual
	}
	return filepath.Join(i.dir, cmp.Or(declaredManifest(i.dir), manifestFile))
}

func (i installation) hasManifest() bool { return i.dir != "" && isFile(i.manifestPath()) }

// locate finds a package that addons.json names. Where it was enabled comes
// first, so that it depends on neither the working directory nor AAMIO_ADDONS.
func (c *choices) locate(found []installation, pkg string) installation {
	enabled := installation{pkg: pkg, name: filepath.Base(pkg), source: composerSource, dir: c.Consent[pkg].Dir}
	switch {
	case filepath.IsAbs(pkg):
		enabled.source, enabled.dir = namedSource, pkg
	case strings.HasPrefix(pkg, npmPrefix):
		enabled.source = npmSource
	}
	if enabled.hasManifest() {
		return enabled
	}
	if i := slices.IndexFunc(found, func(installed installation) bool { return installed.pkg == pkg }); i >= 0 {
		return found[i]
	}
	return installation{pkg: pkg, name: enabled.name}
}

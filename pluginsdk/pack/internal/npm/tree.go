// Package npm reads the packages that npm, pnpm and their like have installed for a plugin,
// and lays them out again without links.
//
// Names are relative to the tree's folder, with forward slashes. A package is known by its real folder.
package npm

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

const (
	modules         = "node_modules"
	maxManifestSize = 16 << 20
)

// InPackage reports whether a name is inside a node_modules folder.
func InPackage(name string) bool { return strings.Contains("/"+name, "/"+modules+"/") }

// tree is a folder, outside which no package is found.
type tree struct {
	dir       string
	mayLinkTo func(name string) bool
	manifests map[string]*manifest
	// targets has the package that each entry leads to, or "".
	targets map[string]string
}

func newTree(dir string, mayLinkTo func(name string) bool) (*tree, error) {
	dir, err := realPath(dir)
	return &tree{dir: dir, mayLinkTo: mayLinkTo, manifests: map[string]*manifest{}, targets: map[string]string{}}, err
}

func realPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// manifest is loosely typed, as published packages are.
type manifest struct {
	Dependencies any `json:"dependencies"`
	Optional     any `json:"optionalDependencies"`
	Dev          any `json:"devDependencies"`
	Peers        any `json:"peerDependencies"`
	PeerNotes    any `json:"peerDependenciesMeta"`
}

// manifest is empty for a package.json that cannot be read. The compiler reports that, if it matters.
func (t *tree) manifest(pkg string) *manifest {
	if t.manifests[pkg] == nil {
		t.manifests[pkg] = &manifest{}
		data, _ := jsonfile.ReadFile(filepath.Join(t.dir, pkg, "package.json"), maxManifestSize)
		_ = json.Unmarshal(jsonfile.UTF8(data), t.manifests[pkg], jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	}
	return t.manifests[pkg]
}

func object(value any) map[string]any {
	members, _ := value.(map[string]any)
	return members
}

// namesIn returns the keys that can be the names of packages.
func namesIn(lists ...any) (names []string) {
	for _, list := range lists {
		names = slices.AppendSeq(names, maps.Keys(object(list)))
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name != firstName(name) || name == "" })
}

// firstName returns the name of the package that a path in node_modules begins with, if any.
func firstName(inside string) string {
	name, rest, _ := strings.Cut(inside, "/")
	last := name
	if strings.HasPrefix(name, "@") {
		last, _, _ = strings.Cut(rest, "/")
		name += "/" + last
	}
	if last == "" || strings.HasPrefix(last, ".") {
		return ""
	}
	return name
}

// needs lists what installing a package brings. An optional peer, such as typescript, is there only if something else brought it.
func (m *manifest) needs() []string {
	peers := maps.Clone(object(m.Peers))
	maps.DeleteFunc(peers, func(name string, _ any) bool { return object(object(m.PeerNotes)[name])["optional"] == true })
	return namesIn(m.Dependencies, m.Optional, peers)
}

// follow returns the package that an entry of node_modules is, or links to.
func (t *tree) follow(entry string) (pkg string, ok bool) {
	pkg, known := t.targets[entry]
	if !known {
		pkg = t.target(entry)
		t.targets[entry] = pkg
	}
	return pkg, pkg != ""
}

func (t *tree) target(entry string) string {
	target, err := filepath.EvalSymlinks(filepath.Join(t.dir, entry))
	if err != nil {
		return ""
	}
	info, statErr := os.Stat(target)
	pkg, err := filepath.Rel(t.dir, target)
	if pkg = filepath.ToSlash(pkg); err != nil || statErr != nil || !info.IsDir() || !filepath.IsLocal(pkg) || !t.mayLinkTo(pkg) {
		return ""
	}
	return pkg
}

// find looks for a package as Node does: in each node_modules from a folder upwards.
func (t *tree) find(from, name string) (pkg string, ok bool) {
	for ; ; from = path.Dir(from) {
		if pkg, ok = t.follow(path.Join(from, modules, name)); ok || from == "." {
			return pkg, ok
		}
	}
}

func (t *tree) findAll(from string, names []string) (packages []string) {
	for _, name := range names {
		if pkg, ok := t.find(from, name); ok {
			packages = append(packages, pkg)
		}
	}
	return packages
}

// entries names the folders and links in a package's own node_modules.
func (t *tree) entries(pkg string) (names []string) {
	var list func(scope string)
	list = func(scope string) {
		entries, _ := os.ReadDir(filepath.Join(t.dir, pkg, modules, scope)) // most packages have none
		for _, entry := range entries {
			switch name := entry.Name(); {
			case strings.HasPrefix(name, ".") || entry.Type().IsRegular():
			case scope == "" && strings.HasPrefix(name, "@"):
				list(name)
			default:
				names = append(names, path.Join(scope, name))
			}
		}
	}
	list("")
	return names
}

// brought returns some packages and all that they need.
func (t *tree) brought(packages []string) map[string]bool {
	all := map[string]bool{}
	for i := 0; i < len(packages); i++ {
		if pkg := packages[i]; !all[pkg] {
			all[pkg] = true
			packages = append(packages, t.findAll(pkg, t.manifest(pkg).needs())...)
		}
	}
	return all
}

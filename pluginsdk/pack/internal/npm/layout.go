package npm

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/internal/archive"
)

// Layout arranges a folder and its packages with no links, so that each import finds what it found before.
// A tree that had no links keeps every name.
type Layout struct {
	// Places maps each place to the folder that fills it. "." is the plugin itself.
	Places map[string]string
	// Packages are the folders and links that no other folder takes along: Places has those that stay.
	Packages map[string]bool
	// LeftOut names the plugin's devDependencies that have no place.
	LeftOut []string

	tree  *tree
	spare map[string]bool
	// pending are places whose package has not been given its own dependencies.
	pending []string
}

// Lay arranges a plugin's folder. A link is dropped if it leads out of the folder, where no plugin can read, or if mayLinkTo refuses its target.
func Lay(dir string, use Use, mayLinkTo func(name string) bool) (*Layout, error) {
	t, err := newTree(dir, mayLinkTo)
	if err != nil {
		return nil, err
	}
	l := &Layout{Places: map[string]string{}, Packages: map[string]bool{}, tree: t, spare: t.spare(use)}
	l.put(".", ".")
	for i := 0; i < len(l.pending); i++ { // parents first, so that a new place hides nothing from a package that is done
		place := l.pending[i]
		if _, err := archive.CleanName(place); err != nil || i > archive.MaxFiles {
			return nil, fmt.Errorf(`%w: the packages in node_modules are too many or too deeply nested: bundle the plugin`, archive.ErrTooLarge)
		}
		l.placeEntries(place)
		if place == "." {
			l.placeUndeclared(use)
		}
		l.placeDependencies(place)
	}
	l.LeftOut = slices.DeleteFunc(namesIn(t.manifest(".").Dev), func(name string) bool {
		pkg, _ := t.find(".", name)
		return !l.spare[pkg]
	})
	return l, nil
}

func (l *Layout) put(place, pkg string) {
	l.Places[place], l.pending = pkg, append(l.pending, place)
}

// seenFrom returns the package that a name finds from a place, as laid out so far.
func (l *Layout) seenFrom(place, name string) string {
	for ; ; place = path.Dir(place) {
		if pkg := l.Places[path.Join(place, modules, name)]; pkg != "" || place == "." {
			return pkg
		}
	}
}

// placeEntries keeps what is in a package's own node_modules where it is.
func (l *Layout) placeEntries(place string) {
	for _, name := range l.tree.entries(l.Places[place]) {
		entry := path.Join(l.Places[place], modules, name)
		l.Packages[entry] = true
		pkg, ok := l.tree.follow(entry)
		if !ok || l.spare[pkg] || pkg == "." || l.seenFrom(place, name) == pkg {
			continue
		}
		l.put(path.Join(place, modules, name), pkg)
		if !InPackage(pkg) && l.Places[pkg] == "" { // one of the plugin's own folders, whose node_modules may have links too
			l.Packages[pkg] = true
			l.put(pkg, pkg)
		}
	}
}

// placeUndeclared is for packages that import what they do not declare. pnpm lets them find it in node_modules/.pnpm/node_modules.
func (l *Layout) placeUndeclared(use Use) {
	for _, entry := range use.entries() {
		holder, name, _ := strings.Cut(entry, "/"+modules+"/")
		if pkg, ok := l.tree.follow(entry); ok && path.Dir(holder) == modules && strings.HasPrefix(path.Base(holder), ".") && !InPackage(name) && l.seenFrom(".", name) == "" {
			l.put(path.Join(modules, name), pkg)
		}
	}
}

// placeDependencies puts each at the top, where all can share it, or inside the package if another version is in the way.
func (l *Layout) placeDependencies(place string) {
	from := l.Places[place]
	m := l.tree.manifest(from)
	names := namesIn(m.Dependencies, m.Optional, m.Peers)
	if beside, _, found := strings.Cut(strings.TrimPrefix(from, modules+"/"), "/"+modules+"/"); found && strings.HasPrefix(beside, ".") {
		names = append(names, l.tree.entries(path.Join(modules, beside))...) // pnpm links them beside the package, and may add some
	}
	for _, name := range names {
		pkg, ok := l.tree.find(from, name)
		switch seen := l.seenFrom(place, name); {
		case !ok || l.spare[pkg] || pkg == "." || seen == pkg:
		case seen == "":
			l.put(path.Join(modules, name), pkg)
		default:
			l.put(path.Join(place, modules, name), pkg)
		}
	}
}

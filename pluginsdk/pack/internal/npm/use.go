package npm

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Use is what a plugin takes from node_modules, whatever its package.json says.
type Use struct {
	// Everything keeps each package.
	Everything bool
	// Files are those that it is compiled from, under their real names and those of the links to them.
	Files []string
	// Paths are from PathsIn.
	Paths []string
}

// PathsIn returns what follows each mention of node_modules in some code, as far as it is written out.
// So "node_modules/@fontsource/" + family gives "@fontsource/", and a path that is all computed gives "".
func PathsIn(code []byte) (paths []string) {
	if !bytes.Contains(code, []byte(modules)) {
		return nil
	}
	// A bundler labels each module with where it came from, in a comment or a method's name.
	labels := regexp.MustCompile(`(?m)^\s*(//.*|"[^"\n]*"\([\w$, ]*\) \{\s*)$`)
	mentions := regexp.MustCompile(modules + "(?:(?:/|[\"'`]\\s*,\\s*[\"'`])(\\w[\\w.~-]*/?|@[\\w.~/-]*))?")
	for _, mention := range mentions.FindAllSubmatch(labels.ReplaceAll(code, nil), -1) {
		paths = append(paths, string(mention[1]))
	}
	return paths
}

// mayRead reports whether one of the paths can lead into the package of that name.
func (u Use) mayRead(name string) bool {
	return slices.ContainsFunc(u.Paths, func(start string) bool {
		return strings.HasPrefix(name+"/", start) || strings.HasPrefix(start, name+"/")
	})
}

// entries lists each entry of a node_modules that one of the files is reached through.
func (u Use) entries() (entries []string) {
	for _, file := range u.Files {
		parts := strings.Split(file, "/")
		for i, part := range parts {
			if name := firstName(path.Join(parts[i+1:]...)); part == modules && name != "" {
				entries = append(entries, path.Join(path.Join(parts[:i+1]...), name))
			}
		}
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

// spare returns the packages that only devDependencies bring. A package that nothing declares may have been copied in by hand, so it stays.
func (t *tree) spare(use Use) map[string]bool {
	if use.Everything {
		return nil
	}
	spare := t.brought(t.findAll(".", namesIn(t.manifest(".").Dev)))
	needed := []string{"."}
	for _, name := range t.entries(".") {
		if pkg, ok := t.find(".", name); ok && (!spare[pkg] || use.mayRead(name)) {
			needed = append(needed, pkg)
		}
	}
	for _, entry := range use.entries() {
		if pkg, ok := t.follow(entry); ok {
			needed = append(needed, pkg)
		}
	}
	for pkg := range t.brought(needed) {
		delete(spare, pkg)
	}
	return spare
}

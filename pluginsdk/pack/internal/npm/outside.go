package npm

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Outside describes the dependencies that are installed outside a plugin's folder, as in a workspace.
type Outside struct {
	Names []string
	// Local are the paths, from the plugin, of the packages it needs that no registry has: the workspace's other members.
	Local []string
	PNPM  bool
}

// FindOutside reads only package.json files. It finds nothing for a folder that cannot be read.
func FindOutside(dir string) (outside Outside) {
	dir, err := realPath(dir)
	if err != nil {
		return outside
	}
	top := filepath.VolumeName(dir) + string(filepath.Separator)
	t, err := newTree(top, func(string) bool { return true })
	if err != nil {
		return outside
	}
	plugin := path.Clean(filepath.ToSlash(strings.TrimPrefix(dir, top)))
	isOutside := func(pkg string) bool { return !strings.HasPrefix(pkg+"/", plugin+"/") }
	m := t.manifest(plugin)
	for _, name := range namesIn(m.Dependencies, m.Optional, m.Peers, m.Dev) {
		if pkg, ok := t.find(plugin, name); ok && isOutside(pkg) {
			outside.Names = append(outside.Names, name)
		}
	}
	for pkg := range t.brought(t.findAll(plugin, outside.Names)) {
		if relative, err := filepath.Rel(plugin, pkg); err == nil && isOutside(pkg) && !InPackage(pkg) {
			outside.Local = append(outside.Local, filepath.ToSlash(relative))
		}
	}
	slices.Sort(outside.Local)
	for above := plugin; above != "." && !outside.PNPM; {
		above = path.Dir(above)
		_, err := os.Stat(filepath.Join(top, above, "pnpm-workspace.yaml"))
		outside.PNPM = err == nil
	}
	if _, err := os.Stat(filepath.Join(dir, modules, ".pnpm")); err == nil && !outside.PNPM {
		return Outside{} // pnpm's "link:" with no workspace, where neither program has a command that helps
	}
	return outside
}

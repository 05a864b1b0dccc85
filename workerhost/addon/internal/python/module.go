package python

import (
	"path/filepath"
	"strings"
)

// Module is a module that lies in an add-on's folder.
type Module struct {
	// File is where it starts.
	File string

	name, addon string
	// location is imported under the name pkg. root, if it is set, goes on sys.path.
	pkg, location, root string
}

// FindModule looks in an add-on's folder, and nowhere else. The folder is
// the module's package, or holds that, directly or in src.
func FindModule(name, dir string) (Module, bool) {
	parts := strings.Split(name, ".")
	for i := range parts {
		pkg, rest := parts[:i+1], parts[i+1:]
		if !strings.HasSuffix(filepath.ToSlash(dir), "/"+strings.Join(pkg, "/")) {
			continue
		}
		if file := startOf(dir, rest); file != "" {
			return Module{File: file, name: name, addon: dir, pkg: strings.Join(pkg, "."), location: dir}, true
		}
	}
	for _, root := range []string{dir, filepath.Join(dir, "src")} {
		if file := startOf(root, parts); file != "" {
			module := Module{File: file, name: name, addon: dir, pkg: parts[0], location: filepath.Join(root, parts[0]), root: root}
			if filepath.Dir(file) == root {
				module.location = file
			}
			return module, true
		}
	}
	return Module{}, false
}

// startOf returns the file below root that "python -m" would run, or "".
func startOf(root string, parts []string) string {
	path := filepath.Join(root, filepath.Join(parts...))
	switch main := filepath.Join(path, "__main__.py"); {
	case len(parts) > 0 && exists(path+".py"):
		return path + ".py"
	case len(parts) > 0 && exists(path+".pyc"):
		return path + ".pyc"
	case exists(main):
		return main
	}
	return ""
}

// Command returns the arguments and the extra variable that run a module.
// The caller adds one more argument: a folder for the add-on's bytecode.
func (i *Interpreter) Command(m Module) (argv []string, variable string) {
	return []string{i.executable, "-c", launchScript, m.name, m.pkg, m.location, m.root, m.addon}, safePath
}

package resolve

import (
	"errors"
	"path"
	"path/filepath"
	"strings"
)

// Import is one import statement, import() or require().
type Import struct {
	Specifier string
	// Importer is the real name of the file that has the import.
	Importer string
	Require  bool
}

// Module is what an import leads to.
type Module struct {
	// Name is empty for a module that a package's "browser" field switches off.
	Name string
	// Pure says that its package declares it free of side effects.
	Pure bool
}

// Resolve finds an import's module.
func (f *Folder) Resolve(i Import) (Module, error) {
	name, err := f.specifier(i)
	if err != nil || name == "" {
		return Module{}, err
	}
	pkg, err := f.enclosingPackage(path.Dir(name))
	if err != nil || !InPackage(name) {
		return Module{Name: name}, err
	}
	if replacement, replaced := pkg.browserFile(name); replaced {
		if replacement == "" {
			return Module{}, nil
		}
		name, err = f.fileOrFolder(path.Join(pkg.dir, replacement), i)
	}
	return Module{Name: name, Pure: pkg.SideEffects == false}, err
}

// InPackage reports whether a file is in a node_modules folder.
func InPackage(name string) bool { return strings.Contains("/"+name, "/node_modules/") }

func isRelative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

func (f *Folder) specifier(i Import) (string, error) {
	dir := path.Dir(i.Importer)
	if isRelative(i.Specifier) {
		name := path.Join(dir, i.Specifier)
		if strings.HasSuffix(i.Specifier, "/") || path.Base(i.Specifier) == "." || path.Base(i.Specifier) == ".." {
			return f.folder(name, i)
		}
		found, err := f.fileOrFolder(name, i)
		if query := strings.IndexAny(i.Specifier, "?#"); query > 0 && errors.Is(err, ErrNotFound) {
			return f.fileOrFolder(path.Join(dir, i.Specifier[:query]), i)
		}
		return found, err
	}
	if !InPackage(i.Importer) {
		for _, candidate := range f.tsconfig.candidates(i.Specifier) {
			if name, err := f.fileOrFolder(candidate, i); err == nil {
				return name, nil
			}
		}
	}
	if path.IsAbs(i.Specifier) || filepath.IsAbs(i.Specifier) || strings.HasPrefix(i.Specifier, "file:") {
		return "", ErrOutside
	}
	pkg, err := f.enclosingPackage(dir)
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(i.Specifier, "#") {
		return f.mapped(pkg, "imports", pkg.Imports, i.Specifier, i)
	}
	if replacement, replaced := pkg.browser(i.Specifier); replaced {
		switch {
		case replacement == "":
			return "", nil
		case isRelative(replacement):
			return f.fileOrFolder(path.Join(pkg.dir, replacement), i)
		}
		i.Specifier = replacement
	}
	if name, subpath := SplitPackage(i.Specifier); name == pkg.Name && pkg.hasExports() {
		return f.mapped(pkg, "exports", pkg.Exports, subpath, i)
	}
	return f.installed(dir, i)
}

// SplitPackage splits "@scope/name/file" into "@scope/name" and "./file".
func SplitPackage(specifier string) (name, subpath string) {
	name, rest, _ := strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		var scoped string
		scoped, rest, _ = strings.Cut(rest, "/")
		name += "/" + scoped
	}
	return name, strings.TrimSuffix("./"+rest, "/")
}

// installed looks in each node_modules from dir up to the folder.
func (f *Folder) installed(dir string, i Import) (string, error) {
	name, subpath := SplitPackage(i.Specifier)
	if strings.Contains(name, ":") { // node:fs, which Windows would take for a path on another drive
		return "", ErrNoPackage
	}
	for ; ; dir = path.Dir(dir) {
		home := path.Join(dir, "node_modules", name)
		if _, _, err := f.stat(home); errors.Is(err, ErrOutside) {
			return "", err
		} else if err == nil {
			pkg, err := f.packageIn(home)
			switch {
			case err != nil:
				return "", err
			case pkg != nil && pkg.hasExports():
				return f.mapped(pkg, "exports", pkg.Exports, subpath, i)
			case subpath == ".":
				return f.folder(home, i)
			}
			return f.fileOrFolder(path.Join(home, subpath), i)
		}
		if found, err := f.file(home); err == nil {
			return found, nil
		}
		if dir == "." {
			return "", ErrNoPackage
		}
	}
}

func (f *Folder) fileOrFolder(name string, i Import) (string, error) {
	found, err := f.file(name)
	if errors.Is(err, ErrNotFound) {
		return f.folder(name, i)
	}
	return found, err
}

// file tries a name as it is, with each extension, and as TypeScript writes imports ("a.js" for a.ts).
func (f *Folder) file(name string) (string, error) {
	extensions := []string{"", ".tsx", ".jsx", ".ts", ".mts", ".mjs", ".js", ".cts", ".cjs", ".json"}
	if InPackage(name) {
		extensions = []string{"", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".json"}
	}
	var candidates []string
	for _, extension := range extensions {
		candidates = append(candidates, name+extension)
	}
	switch extension := path.Ext(name); extension {
	case ".js", ".jsx", ".mjs", ".cjs":
		typed := strings.TrimSuffix(name, extension) + strings.Replace(extension, "j", "t", 1)
		candidates = append(candidates, typed, typed+"x")
	}
	for _, candidate := range candidates {
		if found, err := f.File(candidate); !errors.Is(err, ErrNotFound) {
			return found, err
		}
	}
	return "", ErrNotFound
}

// folder finds a folder's main file, or else its index.
func (f *Folder) folder(dir string, i Import) (string, error) {
	if _, _, err := f.stat(dir); err != nil {
		return "", err
	}
	pkg, err := f.packageIn(dir)
	if err != nil {
		return "", err
	}
	for _, main := range pkg.mainFiles(f.Node || i.Require) {
		for _, name := range []string{path.Join(dir, main), path.Join(dir, main, "index")} {
			if found, err := f.file(name); !errors.Is(err, ErrNotFound) {
				return found, err
			}
		}
	}
	return f.file(path.Join(dir, "index"))
}

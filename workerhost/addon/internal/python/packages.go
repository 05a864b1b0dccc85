package python

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// EntryPoint is one line of a distribution's entry_points.txt.
type EntryPoint struct {
	Name string
	// Package is the top package of the line's module. Dir is where it is, or empty.
	Package, Dir string
}

// IsModule reports whether name is a dotted Python name.
func IsModule(name string) bool {
	for part := range strings.SplitSeq(name, ".") {
		for i, r := range part {
			if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
				return false
			}
		}
		if part == "" {
			return false
		}
	}
	return true
}

// Locate returns the folder of an importable package, the file of a lone
// module, or "". A folder with marker in it counts without an __init__.py.
func (i *Interpreter) Locate(name, marker string) string { return locate(i.searchPath(), name, marker) }

func locate(roots []string, name, marker string) string {
	for _, root := range roots {
		dir := filepath.Join(root, filepath.FromSlash(strings.ReplaceAll(name, ".", "/")))
		switch {
		case exists(filepath.Join(dir, "__init__.py")), exists(filepath.Join(dir, marker)):
			return dir
		case exists(dir + ".py"):
			return dir + ".py"
		}
	}
	return ""
}

// EntryPoints lists a group's entry points in import order. See Locate for marker.
func (i *Interpreter) EntryPoints(group, marker string) (points []EntryPoint) {
	roots := i.searchPath()
	for _, root := range roots {
		for _, metadata := range children(root, ".dist-info", ".egg-info") {
			section := ""
			for _, line := range lines(filepath.Join(metadata, "entry_points.txt")) {
				if strings.HasPrefix(line, "[") {
					section = strings.Trim(line, "[] ")
				}
				name, target, assigned := strings.Cut(line, "=")
				if section != group || !assigned {
					continue
				}
				top := strings.TrimSpace(target[:strings.IndexAny(target+":", ".:[")])
				if IsModule(top) {
					points = append(points, EntryPoint{strings.TrimSpace(name), top, locate(slices.Concat(roots, editableRoots(metadata)), top, marker)})
				}
			}
		}
	}
	return points
}

// searchPath is sys.path without the standard library and the working directory.
func (i *Interpreter) searchPath() (roots []string) {
	add := func(root string) {
		if absolute, err := filepath.Abs(root); root != "" && err == nil && !slices.Contains(roots, absolute) {
			roots = append(roots, absolute)
		}
	}
	for _, root := range filepath.SplitList(os.Getenv("PYTHONPATH")) {
		add(root)
	}
	for _, site := range i.sites {
		add(site)
		for _, file := range children(site, ".pth") {
			for _, line := range lines(file) {
				if !filepath.IsAbs(line) {
					line = filepath.Join(site, line)
				}
				if exists(line) { // which also drops the lines that are code
					add(line)
				}
			}
		}
	}
	return roots
}

// editableRoots finds the checkout of a "pip install -e", whose import hook we cannot run.
func editableRoots(metadata string) []string {
	var origin struct {
		URL string `json:"url"`
		Dir struct {
			Editable bool `json:"editable"`
		} `json:"dir_info"`
	}
	if jsonfile.Load(filepath.Join(metadata, "direct_url.json"), &origin) != nil || !origin.Dir.Editable {
		return nil
	}
	address, err := url.Parse(origin.URL)
	if err != nil {
		return nil
	}
	checkout := filepath.FromSlash(address.Path)
	if !filepath.IsAbs(checkout) { // /C:/… on Windows
		checkout = strings.TrimPrefix(checkout, `\`)
	}
	return []string{checkout, filepath.Join(checkout, "src")}
}

func children(dir string, extensions ...string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if slices.Contains(extensions, filepath.Ext(entry.Name())) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// lines returns a small file's lines, without blank ones and comments.
func lines(path string) (kept []string) {
	content, _ := jsonfile.ReadFile(path, 1<<20)
	for line := range strings.Lines(string(jsonfile.UTF8(content))) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && line[0] != ';' {
			kept = append(kept, line)
		}
	}
	return kept
}

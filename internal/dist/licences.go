package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// licences gathers the licence of everything in the binary, and fails if one has none.
func licences(target []string) (notices []byte, err error) {
	root, rootErr := goCommand(nil, "env", "GOROOT")
	modules, listErr := goCommand(target, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}", "./sidecar")
	var lock struct {
		Packages map[string]struct {
			Version string `json:"version"`
			Dev     bool   `json:"dev"`
		} `json:"packages"`
	}
	if err := errors.Join(rootErr, listErr, jsonfile.Load("package-lock.json", &lock)); err != nil {
		return nil, err
	}
	folders := map[string]string{"Go": root, "Unicode CLDR": "workerhost/internal/js/intl/cldr"}
	for line := range strings.Lines(modules) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 {
			continue
		}
		name, moduleDir, packageDir := fields[0], fields[1], fields[2]
		folders[name] = moduleDir
		// A package may hold code under another licence than its module's.
		for dir := packageDir; len(dir) > len(moduleDir); dir = filepath.Dir(dir) {
			if _, err := licenceIn(dir); err == nil {
				folders[name+", "+filepath.ToSlash(dir[len(moduleDir)+1:])] = dir
			}
		}
	}
	for dir, locked := range lock.Packages {
		if dir != "" && !locked.Dev {
			folders["npm "+strings.TrimPrefix(dir, "node_modules/")+" "+locked.Version] = dir
		}
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		text, err := licenceIn(folders[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		notices = fmt.Appendf(notices, "%s\n%s\n\n%s\n", name, strings.Repeat("=", len(name)), text)
	}
	return notices, nil
}

func licenceIn(dir string) (text []byte, err error) {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		name := strings.ToUpper(file.Name())
		if !file.IsDir() && filepath.Ext(name) != ".GO" && (strings.HasPrefix(name, "LICEN") || strings.HasPrefix(name, "COPYING") || strings.HasPrefix(name, "NOTICE")) {
			content, readErr := os.ReadFile(filepath.Join(dir, file.Name()))
			text, err = append(append(text, content...), '\n'), errors.Join(err, readErr)
		}
	}
	if err == nil && text == nil {
		err = fmt.Errorf("there is no licence file in %s", dir)
	}
	return text, err
}

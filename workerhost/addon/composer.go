package addon

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// composerInstallations are those of the current project, and then the user's global ones.
func composerInstallations() []installation {
	homes := []string{os.Getenv("COMPOSER_HOME")}
	if homes[0] == "" {
		config, _ := os.UserConfigDir()
		home, _ := os.UserHomeDir()
		homes = []string{filepath.Join(config, "composer"), filepath.Join(home, ".composer")}
	}
	usersDefault := ""
	for _, home := range homes {
		usersDefault = cmp.Or(usersDefault, vendorDirIn(filepath.Join(home, "config.json")))
	}
	usersDefault = cmp.Or(usersDefault, "vendor")

	named := os.Getenv("COMPOSER_VENDOR_DIR")
	found := installedIn(resolveFrom(".", cmp.Or(named, vendorDirIn(cmp.Or(os.Getenv("COMPOSER"), "composer.json")), usersDefault)))
	for i := range found {
		found[i].inProject = !filepath.IsAbs(named)
	}
	for _, home := range homes {
		found = append(found, installedIn(resolveFrom(home, cmp.Or(vendorDirIn(filepath.Join(home, "composer.json")), usersDefault)))...)
	}
	return found
}

// vendorDirIn returns a Composer file's config.vendor-dir, or "".
func vendorDirIn(path string) string {
	var file struct {
		Config struct {
			VendorDir string `json:"vendor-dir"`
		} `json:"config"`
	}
	_ = jsonfile.Load(path, &file)
	return file.Config.VendorDir
}

// resolveFrom makes a path from a package manager's settings absolute. It may begin with ~ or a variable.
func resolveFrom(base, path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	} else if strings.HasPrefix(path, "$") {
		path = os.ExpandEnv(path)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	absolute, _ := filepath.Abs(path)
	return absolute
}

type composerPackage struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	InstallPath string `json:"install-path"`
	Extra       any    `json:"extra"` // other packages put anything here
}

func installedIn(vendor string) (found []installation) {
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
		found = append(found, installation{pkg: p.Name, name: cmp.Or(name, p.Name), source: composerSource, dir: dir})
	}
	return found
}

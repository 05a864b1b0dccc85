package pack

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/internal/archive"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/pack/internal/npm"
)

// ReadFolder reads a plugin's folder. It leaves out hidden files and folders (.git, .env), ZIP files
// outside node_modules, an old signature, and the paths in exclude. A linked npm package becomes a copy.
func ReadFolder(dir string, exclude ...string) (*Package, error) {
	return ReadNeeded(dir, nil, exclude...)
}

// ReadNeeded is ReadFolder without the npm packages that only devDependencies bring. What the plugin uses
// is kept all the same, ZIP files included. sources gives the files that it is compiled from, as workerhost's Host.Sources does.
func ReadNeeded(dir string, sources func(*pluginsdk.Manifest) ([]string, error), exclude ...string) (*Package, error) {
	// A wrong folder may be huge, so find out before walking it.
	manifest, err := pluginsdk.ReadManifest(dir)
	if err != nil {
		return nil, err
	}
	f := folderReader{dir: dir}
	for _, one := range exclude {
		if info, err := os.Stat(one); err == nil {
			f.excluded = append(f.excluded, info)
		}
	}
	if info, err := os.Stat(dir); err == nil && f.isExcluded(info) {
		return nil, fmt.Errorf("%s is also the sidecar's own directory, or the output: give the plugin a folder of its own", dir)
	}
	f.use.Everything = sources == nil
	if sources != nil {
		if f.use.Files, err = sources(manifest); err != nil {
			return nil, WithWorkspaceAdvice(dir, err)
		}
	}
	if manifest.Platform == pluginsdk.PlatformNode {
		if err := f.findPaths(); err != nil {
			return nil, err
		}
	}
	layout, err := npm.Lay(dir, f.use, f.mayLinkTo)
	if err != nil {
		return nil, err
	}
	files, err := archive.ReadParts(dir, layout.Places, func(name string, info fs.FileInfo) bool {
		return layout.Packages[name] || f.leavesOut(name, info)
	})
	if err != nil {
		return nil, err
	}
	p, err := newPackage(files, nil)
	if err != nil {
		return nil, err
	}
	p.LeftOut = layout.LeftOut
	return p, nil
}

// folderReader decides which of a folder's files belong in its package.
type folderReader struct {
	dir      string
	excluded []fs.FileInfo
	use      npm.Use
	// readsZips is set if the plugin's own code has the name of a ZIP file.
	readsZips bool
}

func (f *folderReader) isExcluded(info fs.FileInfo) bool {
	return slices.ContainsFunc(f.excluded, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
}

func (f *folderReader) leavesOut(name string, info fs.FileInfo) bool {
	if strings.HasPrefix(info.Name(), ".") || name == signatureFile || f.isExcluded(info) {
		return true
	}
	if info.IsDir() || !strings.EqualFold(path.Ext(name), ".zip") {
		return false
	}
	used := f.readsZips || npm.InPackage(name) || slices.Contains(f.use.Files, name)
	return !used || info.Mode().IsRegular() && isSigned(filepath.Join(f.dir, name))
}

// mayLinkTo keeps a link from bringing in what is left out. pnpm's packages are in a hidden folder of node_modules.
func (f *folderReader) mayLinkTo(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		info, err := os.Stat(filepath.Join(f.dir, name))
		if err != nil || f.isExcluded(info) || strings.HasPrefix(info.Name(), ".") && !npm.InPackage(name) {
			return false
		}
	}
	return true
}

// findPaths searches the plugin's own code for what it may read through fs, which no compiler can know.
func (f *folderReader) findPaths() error {
	zipName := regexp.MustCompile("(?i)\\.zip[\"'`]")
	for _, name := range f.use.Files {
		if base := path.Base(name); npm.InPackage(name) || base == "package.json" || strings.HasSuffix(base, ".wasm") || isTSConfig(base) {
			continue
		}
		code, err := jsonfile.ReadFile(filepath.Join(f.dir, name), archive.MaxPacked)
		if err != nil {
			return err
		}
		code = jsonfile.UTF8(code)
		f.use.Paths = append(f.use.Paths, npm.PathsIn(code)...)
		f.readsZips = f.readsZips || zipName.Match(code)
	}
	return nil
}

func isTSConfig(base string) bool {
	return path.Ext(base) == ".json" && (strings.HasPrefix(base, "tsconfig") || strings.HasPrefix(base, "jsconfig"))
}

// isSigned tells an earlier package from a ZIP file that is the plugin's data.
func isSigned(file string) bool {
	index, err := zip.OpenReader(file)
	if err != nil {
		return false
	}
	defer index.Close()
	return slices.ContainsFunc(index.File, func(entry *zip.File) bool { return entry.Name == signatureFile })
}

package resolve

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
)

// Glob lists the relative specifiers that match a pattern and lead to a file. "*"
// stands for part of a name and "**/" for any folders, but neither for a hidden
// file or a package.
func (f *Folder) Glob(importer, pattern string) (specifiers []string) {
	fixed, _, _ := strings.Cut(pattern, "*")
	prefix, _ := path.Split(fixed)
	dir, _, err := f.stat(path.Join(path.Dir(importer), prefix))
	if err != nil {
		return nil
	}
	wildcards := strings.NewReplacer(`\*\*/`, "(?:.*/)?", `\*`, "[^/]*")
	matcher, err := regexp.Compile("^" + wildcards.Replace(regexp.QuoteMeta(pattern)) + "$")
	if err != nil {
		return nil
	}
	// The walk follows no symbolic link, and a folder that cannot be listed has no matches.
	_ = fs.WalkDir(os.DirFS(f.Path(dir)), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && (strings.HasPrefix(path.Base(name), ".") || path.Base(name) == "node_modules"); {
		case err != nil:
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && matcher.MatchString(prefix+name):
			specifiers = append(specifiers, prefix+name)
		}
		return nil
	})
	return specifiers
}

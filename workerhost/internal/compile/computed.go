package compile

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// For import(`./locale/${name}.js`) and its like, esbuild lists folders itself,
// wherever the pattern leads. So it is told that every file is nowhere, reports
// each such import with its pattern, and builds again with the import rewritten.

// maxRebuilds bounds those builds. Each finds one import of each pattern in a file.
const maxRebuilds = 16

// nowhere is a folder that does not exist, too deep for "../" to lead out of it.
func nowhere(dir string) string {
	return filepath.VolumeName(dir) + filepath.FromSlash(strings.Repeat("/no such folder", 100))
}

// computedImport returns the rewrite for a message about an import() or require() whose argument has a pattern such as
// "./locale/**/*.js", or else nil. The rewrite calls a function that has a plain import for every matching file.
func (s *sources) computedImport(message api.Message, number int) func(source []byte, offset int) []byte {
	call, unresolved := strings.CutPrefix(message.Text, "Could not resolve ")
	keyword, quoted, _ := strings.Cut(strings.TrimSuffix(call, ")"), "(")
	pattern, err := strconv.Unquote(quoted)
	if !unresolved || err != nil {
		return nil
	}
	return func(source []byte, offset int) []byte {
		start := bytes.LastIndex(source[:offset], []byte(keyword))
		if start < 0 {
			return source
		}
		chooser := "__" + keyword + strconv.Itoa(number)
		source = slices.Replace(source, start, start+len(keyword), []byte(chooser)...)
		source = fmt.Appendf(source, "\nfunction %s(name) { switch (name) {", chooser)
		for _, specifier := range spellings(s.folder.Glob(message.Location.File, pattern), strings.HasSuffix(pattern, "*")) {
			source = fmt.Appendf(source, " case %s: return %s(%[1]s);", quote(specifier), keyword)
		}
		return fmt.Appendf(source, " } return %s(name); }", keyword)
	}
}

// spellings lists the ways to import the modules among some files. A pattern with an open end also takes them without an extension.
func spellings(files []string, openEnd bool) (specifiers []string) {
	for _, file := range files {
		extension := path.Ext(file)
		if loaderFor(file, "") == api.LoaderNone || extension == "" || strings.HasSuffix(file, ".d.ts") {
			continue
		}
		specifiers = append(specifiers, file)
		if bare := strings.TrimSuffix(file, extension); openEnd && extension != ".txt" && extension != ".jsonc" {
			specifiers = append(specifiers, bare, strings.TrimSuffix(bare, "/index"))
		}
	}
	slices.Sort(specifiers)
	return slices.Compact(specifiers)
}

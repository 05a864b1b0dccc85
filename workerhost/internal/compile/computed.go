package compile

import (
	"bytes"
	"fmt"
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

// computedImport is an import() or require() whose argument has a pattern such as "./locale/**/*.js".
type computedImport struct {
	argument         api.Location
	keyword, pattern string
}

// noteComputedImports reports whether a build's errors had any.
func (s *sources) noteComputedImports(messages []api.Message) (found bool) {
	for _, message := range slices.Backward(messages) { // so that an edit moves none that follows it
		call, unresolved := strings.CutPrefix(message.Text, "Could not resolve ")
		keyword, quoted, _ := strings.Cut(strings.TrimSuffix(call, ")"), "(")
		if pattern, err := strconv.Unquote(quoted); unresolved && err == nil && message.Location != nil {
			s.computed, found = append(s.computed, computedImport{*message.Location, keyword, pattern}), true
		}
	}
	return found
}

// rewriteComputedImports turns each into a call of a function that has a plain import for every matching file.
func (s *sources) rewriteComputedImports(name string, source []byte) []byte {
	for i, c := range s.computed {
		if c.argument.File != name {
			continue
		}
		offset, line := c.argument.Column, 1
		for text := range bytes.Lines(source) {
			if line++; line > c.argument.Line {
				break
			}
			offset += len(text)
		}
		start := bytes.LastIndex(source[:min(offset, len(source))], []byte(c.keyword))
		if start < 0 {
			continue
		}
		chooser := "__" + c.keyword + strconv.Itoa(i)
		source = slices.Replace(source, start, start+len(c.keyword), []byte(chooser)...)
		source = fmt.Appendf(source, "\nfunction %s(name) { switch (name) {", chooser)
		for _, specifier := range s.folder.Glob(name, c.pattern) {
			if loaderFor(specifier, "") != api.LoaderNone && filepath.Ext(specifier) != "" && !strings.HasSuffix(specifier, ".d.ts") {
				source = fmt.Appendf(source, " case %s: return %s(%[1]s);", quote(specifier), c.keyword)
			}
		}
		source = fmt.Appendf(source, " } return %s(name); }", c.keyword)
	}
	return source
}

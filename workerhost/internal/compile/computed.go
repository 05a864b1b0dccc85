package compile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// maxRebuilds bounds the builds that deferComputedImports asks for. Each finds one import of each pattern in a file.
const maxRebuilds = 8

// deferComputedImports finds the errors for import(`./locale/${name}.js`) and
// its like. esbuild bundles every file that such a pattern matches, and refuses
// one whose folder is missing. In the next build, those fail only if they run.
func (s *sources) deferComputedImports(messages []api.Message) (found bool) {
	for _, message := range slices.Backward(messages) { // so that an edit moves none that follows it
		if strings.HasPrefix(message.Text, "Could not resolve ") && message.Location != nil {
			s.deferred, found = append(s.deferred, *message.Location), true
		}
	}
	return found
}

// withoutPatterns adds an empty string to the start of each deferred import's argument.
func (s *sources) withoutPatterns(name string, source []byte) []byte {
	for _, at := range s.deferred {
		if at.File != name {
			continue
		}
		if lines := bytes.SplitAfter(source, []byte("\n")); at.Line <= len(lines) && at.Column < len(lines[at.Line-1]) {
			lines[at.Line-1] = slices.Insert(lines[at.Line-1], at.Column, []byte(`"".trim()+`)...)
			source = bytes.Join(lines, nil)
		}
	}
	return source
}

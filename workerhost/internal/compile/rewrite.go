package compile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Some syntax esbuild refuses, or passes on in a form that goja cannot read. It says
// where, so the source is rewritten there and built again.

// rewrite changes a source at the place of one of esbuild's messages.
type rewrite struct {
	at    api.Location
	apply func(source []byte, offset int) []byte
}

// reportedWarnings makes esbuild tell of an import() that it leaves as it is, in packages too.
var reportedWarnings = map[string]api.LogLevel{"unsupported-dynamic-import": api.LogLevelWarning}

// noteRewrites reports whether a build's messages call for any.
func (s *sources) noteRewrites(result api.BuildResult) bool {
	var found []rewrite
	for _, message := range slices.Concat(result.Errors, result.Warnings) {
		if message.Location == nil {
			continue
		}
		if apply := s.rewriteFor(message, len(s.rewrites)+len(found)); apply != nil {
			found = append(found, rewrite{*message.Location, apply})
		}
	}
	// From the end, so that an edit moves none that follows it.
	slices.SortStableFunc(found, func(a, b rewrite) int {
		return slices.Compare([]int{b.at.Line, b.at.Column}, []int{a.at.Line, a.at.Column})
	})
	s.rewrites = append(s.rewrites, found...)
	return len(found) > 0
}

func (s *sources) rewriteFor(message api.Message, number int) func(source []byte, offset int) []byte {
	if reason, ok := strings.CutPrefix(message.Text, `This "import()" was not recognized because `); ok {
		return func(source []byte, offset int) []byte {
			return separateOptions(source, offset, strings.HasPrefix(reason, "the second argument"))
		}
	}
	if message.Text == `"await using" declarations are not allowed here` {
		return awaitUsingInFor
	}
	return s.computedImport(message, number)
}

func (s *sources) applyRewrites(name string, source []byte) []byte {
	for _, r := range s.rewrites {
		if r.at.File == name {
			lines := cursor{text: source}
			source = r.apply(source, min(lines.seek(r.at.Line-1, 0)+r.at.Column, len(source)))
		}
	}
	return source
}

// separateOptions turns import(name, options) into importWith(import(name), options), so that the file is bundled.
// offset is where the options start, or else somewhere inside their object literal.
func separateOptions(source []byte, offset int, atStart bool) []byte {
	comma := bytes.LastIndexByte(source[:offset], ',')
	if !atStart {
		comma = lastMatch(source[:offset], `,\s*\{`)
	}
	keyword := lastMatch(source[:max(comma, 0)], `\bimport\s*\(`)
	if keyword < 0 {
		return source
	}
	return slices.Concat(source[:keyword], []byte(finishingCall+".importWith("), source[keyword:comma], []byte(")"), source[comma:])
}

func lastMatch(text []byte, pattern string) int {
	matches := regexp.MustCompile(pattern).FindAllIndex(text, -1)
	if matches == nil {
		return -1
	}
	return matches[len(matches)-1][0]
}

// awaitUsingInFor rewrites "for (await using a = r(); ...)".
func awaitUsingInFor(source []byte, offset int) []byte {
	found := regexp.MustCompile(`^(await\s+using)\s+[^\s=:]+\s*[=:]`).FindSubmatchIndex(source[offset:])
	if found == nil || !bytes.HasSuffix(bytes.TrimSpace(source[:offset]), []byte("(")) {
		return source
	}
	return slices.Concat(source[:offset], []byte(usingDeclaration(true)), source[offset+found[3]:])
}

package compile

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
	"sync"
)

// lexicalKeyword matches the declarations that cannot be read before they have run. A const enum is no variable.
var lexicalKeyword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:export\s+)?(?:(const\s+enum\b)|(?:const|let|class|abstract|default)\b|@)`)
})

func isLexical(declaration []byte) bool {
	if len(declaration) == 0 || !bytes.ContainsAny(declaration[:1], "celad@") {
		return false
	}
	found := lexicalKeyword().FindSubmatch(declaration[:min(len(declaration), 64)])
	return found != nil && found[1] == nil
}

// place is a position in a source.
type place struct {
	source       string
	line, column int
}

// declarations tells where a build's sources have a const, a let or a class.
type declarations struct {
	// texts has each source as esbuild read it.
	texts sync.Map
	// mapped has the answers for the sources of a prebuilt file, whose texts are not at hand.
	mapped sync.Map
}

// notePrebuilt carries a prebuilt file's declarations back through its source map, as esbuild does with positions.
func (d *declarations) notePrebuilt(text []byte, m *sourceMap, names []string) {
	reader, start, origin := cursor{text: text}, -1, place{}
	note := func(end int) {
		if start < 0 {
			return
		}
		span, _, _ := bytes.Cut(text[start:end], []byte("\n"))
		if bytes.Contains(span, []byte("var")) { // a coarse map may give a var the same origin
			d.mapped.Store(origin, false)
		} else if isLexical(text[start:]) {
			d.mapped.LoadOrStore(origin, true)
		}
	}
	for line, at := range m.segments() {
		if at[sourceFile] >= 0 && at[sourceFile] < len(names) {
			offset := reader.seek(line, at[outputColumn])
			note(offset)
			start, origin = offset, place{names[at[sourceFile]], at[sourceLine], at[sourceColumn]}
		}
	}
	note(len(text))
}

// statement is one of the output that may stand for a declaration.
type statement struct {
	offset, line int
	origin       segment
}

// filter keeps the statements that came from a const, a let or a class.
func (d *declarations) filter(statements []statement, m *sourceMap) (lexical []statement) {
	slices.SortFunc(statements, func(a, b statement) int { return slices.Compare(a.origin[sourceFile:], b.origin[sourceFile:]) })
	var reader cursor
	var name string
	for i, s := range statements {
		if i == 0 || s.origin[sourceFile] != statements[i-1].origin[sourceFile] {
			name, reader = m.Sources[s.origin[sourceFile]], cursor{}
			if plain, err := url.PathUnescape(name); err == nil {
				name = plain
			}
			if text, ok := d.texts.Load(name); ok {
				reader.text = []byte(text.(string))
			}
		}
		line, column := s.origin[sourceLine], s.origin[sourceColumn]
		if answer, known := d.mapped.Load(place{name, line, column}); answer == true || !known && isLexical(reader.text[reader.seek(line, column):]) {
			lexical = append(lexical, s)
		}
	}
	return lexical
}

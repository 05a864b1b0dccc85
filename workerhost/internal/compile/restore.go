package compile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// esbuild's output differs in meaning from its input in three ways that no option changes.
// Its source map says where each token of the output starts and where it came from,
// so these can be put right with no second parse, and no string or comment is mistaken for code.

// wrappedIndent is that of the top-level statements in a module that esbuild has wrapped in a function.
const wrappedIndent = 4

var (
	lateImport = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^Promise\.resolve\(\)\.then\(\(\) => (\((?:\s|//.*|/\*(?s:.*?)\*/)*?)?(__toESM\d*\(__require\d*\()`)
	})
	usingInFor = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^for \(using [^\s=]+ = `) })
)

// restore undoes those differences. It moves no line, so the source map still holds.
func restore(code []byte, m *sourceMap, declared *declarations) []byte {
	var variables, assignments []statement
	var edits []edit
	before := segment{sourceFile: -1}
	reader, hasLazyModules := cursor{text: code}, bytes.Contains(code, []byte("var __esm"))
	opened := statement{offset: -1} // a var or a Promise, which the next token says more about
	for line, at := range m.segments() {
		// A line that starts with no token, such as one inside a template, repeats the origin before it.
		repeats := at[outputColumn] == 0 && [3]int(at[sourceFile:]) == [3]int(before[sourceFile:])
		if before = at; repeats {
			continue
		}
		offset, indent := reader.seek(line, at[outputColumn]), 0 // a statement's position is that of its indent
		for ; offset < len(code) && code[offset] == ' '; offset++ {
			indent++
		}
		startsLine := at[outputColumn] == 0
		switch {
		case opened.offset < 0 || opened.offset == offset:
		case code[opened.offset] == 'v':
			// A variable of esbuild's own has no name in the source, and the file's start as its origin.
			if offset == opened.offset+len("var ") && at != (segment{at[outputColumn], opened.origin[sourceFile], 0, 0}) {
				variables = append(variables, opened)
			}
		case offset != opened.offset+len("Promise."): // as it would be if the source had these words
			edits = append(edits, evaluateArgumentAtOnce(code, opened.offset)...)
		}
		opened.offset = -1
		switch rest := code[offset:]; {
		case startsLine && (indent == 0 || indent == wrappedIndent) && bytes.HasPrefix(rest, []byte("var ")), bytes.HasPrefix(rest, []byte("Promise.resolve().then(")):
			opened = statement{offset, line, at}
		case bytes.HasPrefix(rest, []byte("for (using ")) && usingInFor().Match(rest):
			edits = append(edits, edit{offset, offset + len("for (using"), "for (" + usingDeclaration(false)})
		case hasLazyModules && startsLine && indent == wrappedIndent:
			assignments = append(assignments, statement{offset, line, at})
		}
	}

	// A top-level const, let or class has become a var, which can be read before it has its value.
	for _, variable := range declared.filter(variables, m) {
		if !isHoisted(code[variable.offset:]) {
			copy(code[variable.offset:], "let")
		}
	}
	// In a module that loads lazily it has become an assignment. Package syntax is given the lines of those.
	if assignments = declared.filter(assignments, m); len(assignments) > 0 {
		code = append(code, "__sidecarDeclarations("...)
		for _, assignment := range assignments {
			code = fmt.Appendf(code, "%d,", assignment.line+1)
		}
		code = append(code, ");"...)
	}

	return apply(code, edits)
}

// edit replaces code[start:end].
type edit struct {
	start, end int
	text       string
}

func apply(code []byte, edits []edit) []byte {
	if len(edits) == 0 {
		return code
	}
	var parts [][]byte
	done := 0
	for _, e := range edits {
		if e.start >= done {
			parts, done = append(parts, code[done:e.start], []byte(e.text)), e.end
		}
	}
	return slices.Concat(append(parts, code[done:])...)
}

// evaluateArgumentAtOnce mends an import() of a computed name. esbuild moves its argument into a function, where an await or a yield is an error.
func evaluateArgumentAtOnce(code []byte, offset int) []edit {
	found := lateImport().FindSubmatch(code[offset:])
	if found == nil {
		return nil
	}
	comments, load := found[1], found[2]
	text := fmt.Sprintf("(async n=>%sawait n)))(%s((", load, comments)
	return []edit{{offset, offset + len(found[0]), fmt.Sprintf("%-*s", len(found[0]), text)}}
}

// isHoisted finds the list of a lazy module's variables, which stands before the function that assigns them.
func isHoisted(code []byte) bool {
	list, rest, _ := bytes.Cut(code, []byte("\n"))
	next, _, _ := bytes.Cut(rest, []byte("\n"))
	return !bytes.Contains(list, []byte("=")) && bytes.HasPrefix(next, []byte("var ")) && bytes.Contains(next, []byte(" = __esm"))
}

// usingDeclaration takes the place of the keyword in "for (using a = r(); ...)", which package syntax goes on to lower.
func usingDeclaration(awaits bool) string {
	if awaits {
		return "const __sidecarUsing = await " + finishingCall + ".disposables(true),"
	}
	return "const __sidecarUsing = " + finishingCall + ".disposables(false),"
}

// cursor turns a source map's lines and columns into offsets. It only moves forward.
type cursor struct {
	text                 []byte
	offset, line, column int
}

func (c *cursor) seek(line, column int) (offset int) {
	for c.offset < len(c.text) && (c.line < line || c.line == line && c.column < column) {
		char, size := utf8.DecodeRune(c.text[c.offset:])
		c.offset += size
		c.column += utf16.RuneLen(char)
		if char == '\n' || char == '\u2028' || char == '\u2029' || char == '\r' && !bytes.HasPrefix(c.text[c.offset:], []byte("\n")) {
			c.line, c.column = c.line+1, 0
		}
	}
	return c.offset
}

package compile

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
)

// As code, a large literal costs esbuild and goja up to a hundred times its size.
// So a marker takes its place, and the worker builds the value from JSON.
// A marker is a string in single quotes. esbuild prints it in double quotes only
// if it really is an expression, and any other literal is put back for a new build.

// tableFunction is the wrapper's parameter that builds a table.
const tableFunction = "__sidecarTable"

// tables holds the literals that are lifted out of a build's sources.
type tables struct {
	mu     sync.Mutex
	lifted map[string]string // JSON by marker
	// kept are the markers of literals that must stay where they are.
	kept    map[string]bool
	keepAll bool
	// linked has the JSON of each table that the code calls for.
	linked []string
}

// lift replaces a source's large literals with markers. Lines and columns stay as they are.
func (t *tables) lift(name string, source []byte, isJSON bool) []byte {
	if t.keepAll {
		return source
	}
	literals := findLiterals(source, isJSON)
	t.mu.Lock()
	defer t.mu.Unlock()
	var out []byte
	done := 0
	for _, l := range literals {
		marker := fmt.Sprintf("%s %x", tableFunction, sha256.Sum256(fmt.Append(nil, name, ":", l.start)))
		if t.kept[marker] {
			continue
		}
		t.lifted[marker] = string(l.json)
		opening, closing := "('"+marker+"'", ")"
		if isJSON {
			opening, closing = `"`+marker+`"`, " "
		}
		out = append(append(out, source[done:l.start]...), opening...)
		out = append(appendBlank(out, source[l.start:l.end-1], len(opening)), closing...)
		done = l.end
	}
	if out == nil {
		return source
	}
	return append(out, source[done:]...)
}

// appendBlank adds white space that ends at the line and column where text would, after the columns that are already taken.
func appendBlank(out, text []byte, taken int) []byte {
	width, previous := -taken, rune(0)
	for _, c := range string(text) {
		switch c {
		case '\n', '\r', '\u2028', '\u2029':
			if width = 0; c != '\n' || previous != '\r' {
				out = append(out, '\n')
			}
		default:
			width += utf16.RuneLen(c)
		}
		previous = c
	}
	return append(out, bytes.Repeat([]byte(" "), width)...)
}

// link turns the markers in a build's code into calls. The code is nil if the build failed.
// It reports false if some literals have to be put back, and the build repeated.
func (t *tables) link(code []byte) bool {
	if len(t.lifted) == 0 {
		return true
	}
	uses := map[string][][]byte{}
	var markers []string
	for _, use := range regexp.MustCompile(`"?`+tableFunction+` \w{64}"?`).FindAll(code, -1) {
		marker := strings.Trim(string(use), `"`)
		uses[marker], markers = append(uses[marker], use), append(markers, marker)
	}
	for _, marker := range markers {
		// esbuild copies the value of an enum's member, and may join it to other text.
		if json, ok := t.lifted[marker]; ok && len(uses[marker]) == 1 && len(uses[marker][0]) == len(marker)+len(`""`) {
			delete(t.lifted, marker)
			use := uses[marker][0]
			copy(use, fmt.Sprintf("%-*s", len(use), tableFunction+"("+strconv.Itoa(len(t.linked))+")"))
			t.linked = append(t.linked, json)
		}
	}
	if len(t.lifted) == 0 {
		return true
	}
	t.keepAll = len(t.kept) > 0 // so that the third build is the last
	for marker := range t.lifted {
		t.kept[marker] = true
	}
	t.linked = nil
	clear(t.lifted)
	return false
}

// after returns the parts of a script, followed by the tables that it calls for.
func (t *tables) after(parts ...string) string {
	for _, json := range t.linked {
		parts = append(parts, "\n//", json)
	}
	return strings.Join(parts, "")
}

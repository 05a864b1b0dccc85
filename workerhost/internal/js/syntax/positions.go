package syntax

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// SharePositions returns a visitor that moves positions to the start of their line, where the source map
// has only one entry for that line and so tells the same. goja keeps a record each time the position
// changes, which in a large module is an eighth of its memory. mappings is that field of the source map.
func SharePositions(source *file.File, mappings string) Visitor {
	var starts []file.Idx
	var isPlain []bool
	next := file.Idx(source.Base())
	for line := range strings.Lines(source.Source()) {
		var entries string
		entries, mappings, _ = strings.Cut(mappings, ";")
		starts, isPlain = append(starts, next), append(isPlain, entries != "" && !strings.Contains(entries, ","))
		next += file.Idx(len(line))
	}
	starts, isPlain = append(starts, next), append(isPlain, false)
	line := 0 // of the last position, and most often of the next
	share := func(at *file.Idx) {
		if *at < starts[0] || *at >= next {
			return
		}
		for *at >= starts[line+1] && *at < starts[min(line+4, len(starts)-1)] {
			line++
		}
		if *at < starts[line] || *at >= starts[line+1] {
			after, _ := slices.BinarySearch(starts, *at+1)
			line = after - 1
		}
		if isPlain[line] {
			*at = starts[line]
		}
	}
	return func(node any) (ast.Node, bool) {
		switch node := node.(type) {
		case *ast.Identifier:
			share(&node.Idx)
		case *ast.DotExpression:
			share(&node.Identifier.Idx)
		case *ast.CallExpression:
			share(&node.LeftParenthesis)
		case *ast.BracketExpression:
			share(&node.LeftBracket)
		}
		return nil, true
	}
}

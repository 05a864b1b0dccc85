package mathfn

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/syntax"
)

// powerFunction is the operator as an arrow function, on one line.
//
//go:embed power.txt
var powerFunction string

// SpellPowers is LiftPowers for eval, which takes only text. It returns a program's source with each ** written as a call, or "" if it has none.
func SpellPowers(tree *ast.Program) string {
	type edit struct {
		at, length int
		text       string
	}
	var edits []edit
	source, base := tree.File.Source(), tree.File.Base()
	syntax.Walk(tree, func(node any) (ast.Node, bool) {
		if power, ok := node.(*ast.BinaryExpression); ok && power.Operator == token.EXPONENT && !isSmallInteger(power.Right) {
			if start, operator, end, found := extent(source, int(power.Idx0())-base, int(power.Left.Idx1())-base, int(power.Idx1())-base); found {
				opening := " Reflect.apply(" + strings.TrimSpace(powerFunction) + ", null, ["
				edits = append(edits, edit{start, 0, opening}, edit{operator, len("**"), ","}, edit{end, 0, "])"})
			}
		}
		return nil, true
	})
	if edits == nil {
		return ""
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.length, b.length)) })
	var text strings.Builder
	done := 0
	for _, e := range edits {
		text.WriteString(source[done:e.at])
		text.WriteString(e.text)
		done = e.at + e.length
	}
	return text.String() + source[done:]
}

// extent widens the tree's positions of an a ** b, which leave out brackets, until each side parses by itself.
func extent(source string, start, leftEnd, end int) (_, operator, _ int, found bool) {
	if start < 0 || start > leftEnd || leftEnd > end || end > len(source) || !strings.Contains(source[leftEnd:end], "**") {
		return 0, 0, 0, false
	}
	operator = leftEnd + strings.Index(source[leftEnd:], "**")
	parses := func(text string) bool {
		_, err := goja.Parse("", "0 * "+text+"\n* 0", parser.WithDisableSourceMaps)
		return err == nil
	}
	for !parses(source[start:operator]) {
		before, bracketed := strings.CutSuffix(strings.TrimRight(source[:start], " \t\r\n"), "(")
		if start = len(before); !bracketed {
			return 0, 0, 0, false
		}
	}
	for !parses(source[operator+len("**") : end]) {
		after, bracketed := strings.CutPrefix(strings.TrimLeft(source[end:], " \t\r\n"), ")")
		if end = len(source) - len(after); !bracketed {
			return 0, 0, 0, false
		}
	}
	return start, operator, end, true
}

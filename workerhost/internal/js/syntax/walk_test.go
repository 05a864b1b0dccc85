package syntax

import (
	"os"
	"reflect"
	"testing"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
)

// reachable finds the nodes by reflection, which knows of every field.
func reachable(value reflect.Value, found map[any]bool) {
	switch value.Kind() {
	case reflect.Interface:
		reachable(value.Elem(), found)
	case reflect.Pointer:
		if !value.IsNil() {
			found[value.Interface()] = true
			reachable(value.Elem(), found)
		}
	case reflect.Struct:
		for _, field := range value.Fields() {
			reachable(field, found)
		}
	case reflect.Slice:
		for i := range value.Len() {
			reachable(value.Index(i), found)
		}
	}
}

// The sample has a regular expression literal in each place where an expression can be.
func TestWalkReachesEveryExpression(t *testing.T) {
	source, err := os.ReadFile("testdata/everywhere.js")
	if err != nil {
		t.Fatal(err)
	}
	tree, err := goja.Parse("", string(source))
	if err != nil {
		t.Fatal(err)
	}
	all := map[any]bool{}
	reachable(reflect.ValueOf(tree.Body), all)
	visits := map[any]int{}
	Walk(tree, func(node any) (ast.Node, bool) {
		visits[node]++
		return nil, true
	})
	literals := 0
	for node := range all {
		if literal, ok := node.(*ast.RegExpLiteral); ok {
			if literals++; visits[node] != 1 {
				t.Errorf("the literal at %v had %d visits", tree.File.Position(int(literal.Idx)-1), visits[node])
			}
		}
	}
	if literals < 70 {
		t.Errorf("the sample has only %d literals", literals)
	}
}

package regex

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/pluginhost/pluginhost/internal/jsregexp"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/syntax"
)

// LiftLiterals returns the visitor that rewrites each regular expression literal in a function
// as a call of a new last parameter, and the argument to pass for that. goja would
// compile them all at load, and refuse the whole module for one that it cannot.
func LiftLiterals(r *realm.Realm, function *ast.FunctionLiteral) (syntax.Visitor, goja.Value) {
	type literal struct {
		source, flags string
		shared        bool
		evaluate      func() goja.Value
	}
	var literals []literal
	evaluate := syntax.AddParameter(function, "regular expression")
	var consumed ast.Expression
	visit := func(node any) (ast.Node, bool) {
		if member, ok := node.(*ast.DotExpression); ok && (member.Identifier.Name == "test" || member.Identifier.Name == "exec") {
			consumed = member.Left
		}
		found, ok := node.(*ast.RegExpLiteral)
		if !ok {
			return nil, true
		}
		index := &ast.NumberLiteral{Idx: found.Idx, Value: int64(len(literals))}
		// Nothing can tell whether /x/.test(s) has a new object each time.
		shared := found == consumed && !strings.ContainsAny(found.Flags, "gy")
		literals = append(literals, literal{source: found.Pattern, flags: found.Flags, shared: shared})
		return evaluate.Call(found.Idx, index), true
	}
	return visit, r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		index := call.Argument(0).ToInteger()
		if index < 0 || index >= int64(len(literals)) { // the wrapper's "arguments" is within the module's reach
			return goja.Undefined()
		}
		l := &literals[index]
		if l.evaluate == nil {
			l.evaluate = r.RegExpLiteral(l.source, l.flags)
			if l.shared {
				object := l.evaluate()
				l.evaluate = func() goja.Value { return object }
			}
		}
		return l.evaluate()
	})
}

// CheckLiterals returns what is wrong with a regular expression literal below root, if anything is.
func CheckLiterals(root ast.Node) (err error) {
	syntax.Walk(root, func(node any) (ast.Node, bool) {
		if literal, ok := node.(*ast.RegExpLiteral); ok && err == nil {
			var flags jsregexp.Flags
			if flags, err = jsregexp.ParseFlags(literal.Flags); err == nil {
				_, err = jsregexp.Compile(utf16.Encode([]rune(literal.Pattern)), flags)
			}
		}
		return nil, err == nil
	})
	if err != nil {
		return fmt.Errorf("invalid regular expression: %w", err)
	}
	return nil
}

// literal leaves the pattern uncompiled until it is used.
func (b *builtIn) literal(source, flags string) func() goja.Value {
	p := b.pattern(b.toString(b.vm.ToValue(source)), flags)
	return func() goja.Value { return b.newRegExp(p) }
}

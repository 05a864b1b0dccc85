package js

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/node"
)

// maxThrownFrames bounds Thrown.Stack.
const maxThrownFrames = 20

// Thrown describes an exception in the author's terms.
type Thrown struct {
	// Name is the error's class, and empty when something else was thrown.
	Name    string
	Message string
	// Stack has one "at" line for each call, with the author's own files and lines.
	Stack string
	// File, Line and Column locate the innermost call in the author's code, if any.
	File         string
	Line, Column int
}

// Describe explains a thrown value. It may run the value's getters, and never panics.
func (m *Module) Describe(value goja.Value) Thrown {
	vm := m.realm.VM
	// Unlike VM.Try, a call also survives a stack overflow and an interrupt.
	attempt := func(read func()) bool {
		call, _ := goja.AssertFunction(vm.ToValue(func(goja.FunctionCall) goja.Value {
			read()
			return goja.Undefined()
		}))
		_, err := call(goja.Undefined())
		return err == nil
	}
	var thrown Thrown
	object, isObject := value.(*goja.Object)
	property := func(name string) (text string) {
		if isObject {
			attempt(func() {
				if found := object.Get(name); found != nil && !goja.IsUndefined(found) && !goja.IsNull(found) {
					text = found.String()
				}
			})
		}
		return text
	}
	if thrown.Message = property("message"); thrown.Message == "" && !attempt(func() { thrown.Message = value.String() }) {
		thrown.Message = "an exception that cannot be printed"
	}
	if stack := property("stack"); stack != "" {
		thrown.Name = property("name")
		// The message may quote another stack.
		if _, after, found := strings.Cut(stack, ": "+thrown.Message+"\n"); found {
			stack = after
		}
		frames := parseStack(stack)
		if thrown.Name == "ReferenceError" {
			thrown.Message += node.Advice(m.realm, thrown.Message, len(frames) > 0 && strings.Contains(frames[0].at.Filename, "node_modules/"))
		}
		thrown.locate(frames)
	}
	return thrown
}

// DescribeError explains an error that goja returned: an exception, a stack overflow or a syntax error.
func (m *Module) DescribeError(err error) (thrown Thrown) {
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		thrown = Thrown{Name: "RangeError", Message: "Maximum call stack size exceeded (stack overflow)"}
		thrown.locate(framesOf(overflow.Stack()))
	} else if interrupt, ok := errors.AsType[*goja.InterruptedError](err); ok {
		thrown.Message = fmt.Sprint(interrupt.Value())
		thrown.locate(framesOf(interrupt.Stack()))
	} else if exception, ok := errors.AsType[*goja.Exception](err); ok {
		if thrown = m.Describe(exception.Value()); thrown.File == "" {
			thrown.locate(framesOf(exception.Stack()))
		}
	} else if syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok && syntax.File != nil {
		thrown = Thrown{Name: "SyntaxError", Message: syntax.Message}
		thrown.locate([]frame{{at: syntax.File.Position(syntax.Offset)}})
	} else {
		thrown.Message = err.Error() // for an exception, this would run the plugin's toString unguarded
	}
	return thrown
}

// DescribeStack gives the place and the stack of some calls.
func (m *Module) DescribeStack(stack []goja.StackFrame) (thrown Thrown) {
	thrown.locate(framesOf(stack))
	return thrown
}

// locate keeps the calls in the plugin's files, and prefers the author's own to those of packages.
func (t *Thrown) locate(frames []frame) {
	frames = slices.DeleteFunc(frames, func(f frame) bool { return !f.inPlugin() })
	if len(frames) == 0 {
		return
	}
	for i, f := range frames {
		frames[i].at = unescaped(f.at)
	}
	own := slices.IndexFunc(frames, func(f frame) bool { return !strings.Contains("/"+f.at.Filename, "/node_modules/") })
	at := frames[max(own, 0)].at
	t.File, t.Line, t.Column = at.Filename, at.Line, at.Column
	t.Stack = formatStack(frames[:min(len(frames), maxThrownFrames)])
}

// unescaped undoes goja's writing of file names as URLs.
func unescaped(at file.Position) file.Position {
	if name, err := url.PathUnescape(at.Filename); err == nil {
		at.Filename = name
	}
	return at
}

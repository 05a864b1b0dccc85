package js

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/node"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// frame is one call. A native function has no position.
type frame struct {
	function string
	at       file.Position
}

// inPlugin leaves out eval'd code, and the host's own, whose names have a prefix and a colon.
func (f frame) inPlugin() bool {
	return f.at.Filename != "" && !strings.HasPrefix(f.at.Filename, "<") && !strings.Contains(f.at.Filename, ":")
}

func framesOf(stack []goja.StackFrame) []frame {
	frames := make([]frame, len(stack))
	for i, call := range stack {
		frames[i] = frame{call.FuncName(), call.Position()}
	}
	return frames
}

func formatStack(frames []frame) string {
	lines := make([]string, len(frames))
	for i, f := range frames {
		place := "native"
		if f.at.Line > 0 {
			place = f.at.String()
		}
		if f.function != "" && !strings.HasPrefix(f.function, "<") {
			place = f.function + " (" + place + ")"
		}
		lines[i] = "    at " + place
	}
	return strings.Join(lines, "\n")
}

// stackLine matches the lines of formatStack, and goja's own, which add an instruction's number in brackets.
var stackLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]+at (?:(.*?) \()?(.+):(\d+):(\d+)(?:\(\d+\))?\)?$`)
})

func parseStack(stack string) (frames []frame) {
	const enough = 200 // of a deep recursion's thousands
	for _, parts := range stackLine().FindAllStringSubmatch(stack, enough) {
		line, _ := strconv.Atoi(parts[3])
		column, _ := strconv.Atoi(parts[4])
		frames = append(frames, frame{parts[1], file.Position{Filename: parts[2], Line: line, Column: column}})
	}
	return frames
}

// installCaptureStackTrace adds Error.captureStackTrace and Error.stackTraceLimit.
func installCaptureStackTrace(r *realm.Realm) {
	vm := r.VM
	class := vm.Get("Error").ToObject(vm)
	heading, _ := goja.AssertFunction(class.Get("prototype").ToObject(vm).Get("toString"))
	capture := func(call goja.FunctionCall) goja.Value {
		target, ok := call.Argument(0).(*goja.Object)
		if !ok {
			panic(vm.NewTypeError("Error.captureStackTrace needs an object"))
		}
		stack := vm.CaptureCallStack(0, nil)[1:]
		if top, ok := call.Argument(1).(*goja.Object); ok {
			stack = callersOf(top, stack)
		}
		limit := int64(0)
		if value := class.Get("stackTraceLimit"); value != nil {
			limit = min(max(value.ToInteger(), 0), int64(len(stack)))
		}
		if prepared := node.PreparedStack(r, class, target, stack[:limit]); prepared != nil {
			realm.Must(target.DefineDataProperty("stack", prepared, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
			return goja.Undefined()
		}
		// A constructor may call this before the object's getters can work.
		text := "Error"
		if value, err := heading(target); err == nil {
			text = value.String()
		}
		if limit > 0 {
			text += "\n" + formatStack(framesOf(stack[:limit]))
		}
		realm.Must(target.DefineDataProperty("stack", vm.ToValue(text), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		return goja.Undefined()
	}
	realm.Must(class.DefineDataProperty("captureStackTrace", vm.ToValue(capture), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	realm.Must(class.Set("stackTraceLimit", 10))
}

// callersOf drops the calls from the innermost up to that of a function. goja's frames have
// only names, to which the bundler may have added a number, and a constructor's has none.
func callersOf(function *goja.Object, stack []goja.StackFrame) []goja.StackFrame {
	bare := func(name string) string { return strings.TrimRight(name, "0123456789") }
	if name := function.Get("name"); name != nil {
		wanted := bare(name.String())
		if i := slices.IndexFunc(stack, func(call goja.StackFrame) bool { return bare(call.FuncName()) == wanted }); i >= 0 {
			return stack[i+1:]
		}
	}
	if len(stack) > 1 && stack[0].FuncName() == "<anonymous>" {
		return stack[1:]
	}
	return stack
}

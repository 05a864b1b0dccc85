package node

import (
	"net/url"
	"path"
	"strings"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/node/builtin"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// PreparedStack returns what the plugin's Error.prepareStackTrace makes of some calls.
// It is nil if there is none, or off the Node platform.
func PreparedStack(r *realm.Realm, errorClass, target *goja.Object, stack []goja.StackFrame) goja.Value {
	prepare, ok := goja.AssertFunction(errorClass.Get("prepareStackTrace"))
	if !ok || !isPlatform(r) {
		return nil
	}
	callSites, _ := goja.AssertFunction(r.Provided("node").Get("callSites"))
	sites, err := callSites(goja.Undefined(), places(r.VM, stack))
	realm.Must(err)
	prepared, err := prepare(errorClass, target, sites)
	realm.Must(err)
	return prepared
}

// callers gives util.getCallSites the calls that led to it.
func (p *platform) callers(call goja.FunctionCall) goja.Value {
	const own = 2
	return places(p.VM, p.VM.CaptureCallStack(own+integer(call, 0), nil)[own:])
}

func places(vm *goja.Runtime, stack []goja.StackFrame) goja.Value {
	all := make([]any, len(stack))
	for i, frame := range stack {
		at, function := frame.Position(), frame.FuncName()
		// goja writes a file's name as a URL. The host's own scripts have a colon.
		if name, err := url.PathUnescape(at.Filename); err == nil && name != "" && !strings.Contains(name, ":") {
			at.Filename = path.Join(builtin.Home, name)
		}
		if strings.HasPrefix(function, "<") {
			function = ""
		}
		place := vm.NewObject()
		realm.Must(place.Set("functionName", function))
		realm.Must(place.Set("scriptName", at.Filename))
		realm.Must(place.Set("lineNumber", at.Line))
		realm.Must(place.Set("columnNumber", at.Column))
		all[i] = place
	}
	return vm.NewArray(all...)
}

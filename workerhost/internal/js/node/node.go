// Package node supplies Node's modules to bundled code. Each is built on first use.
package node

import (
	"embed"
	"strings"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/node/builtin"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

//go:embed dist
var scripts embed.FS

// platform is Node's modules in one realm.
type platform struct {
	*realm.Realm
	scripts map[string]*goja.Object
}

// natives are the Go functions that a script sees as its variable "native". Its TypeScript source declares their types.
type natives map[string]func(goja.FunctionCall) goja.Value

// Install provides "node", which is what compile/node.go makes a bundle call. It defines no global: a bundle for the Node platform asks for those.
func Install(r *realm.Realm) {
	r.Provide("node", func() *goja.Object {
		p := &platform{Realm: r, scripts: map[string]*goja.Object{}}
		runtime := p.object(natives{"builtin": p.require, "defineGlobals": p.defineGlobals})
		r.Lazy(runtime, func() *goja.Object { return p.script("module") }, "require", "meta", "offer", "record")
		r.Lazy(runtime, func() *goja.Object { return p.script("callsite") }, "callSites")
		return runtime
	})
}

func (p *platform) defineGlobals(goja.FunctionCall) goja.Value {
	p.Lazy(p.VM.GlobalObject(), func() *goja.Object { return p.script("process") }, "process")
	p.Lazy(p.VM.GlobalObject(), func() *goja.Object { return p.script("module") }, "require")
	p.Lazy(p.VM.GlobalObject(), func() *goja.Object { return p.script("channel") }, "MessageChannel", "MessagePort", "MessageEvent")
	p.Provide(platformMark, p.VM.NewObject)
	return goja.Undefined()
}

// platformMark is provided once a bundle has asked for the Node platform.
const platformMark = "node platform"

func isPlatform(r *realm.Realm) bool { return r.Provides(platformMark) }

func (p *platform) require(call goja.FunctionCall) goja.Value {
	module, ok := builtin.Find(call.Argument(0).String())
	if !ok {
		p.Throw("TypeError", "Node has no module "+call.Argument(0).String())
	}
	return p.script(module.Script).Get(strings.TrimPrefix(module.Name, "node:"))
}

// script returns the exports of dist/NAME.js, which it runs the first time.
func (p *platform) script(name string) *goja.Object {
	if p.scripts[name] == nil {
		source, err := scripts.ReadFile("dist/" + name + ".js")
		realm.Must(err)
		native := p.object(p.natives(name))
		realm.Must(native.Set("require", p.require))
		realm.Must(native.Set("script", func(call goja.FunctionCall) goja.Value { return p.script(call.Argument(0).String()) }))
		realm.Must(native.Set("global", p.VM.GlobalObject()))
		realm.Must(native.Set("web", p.Provided("web")))
		p.scripts[name] = p.Part(name, string(source), native)
	}
	return p.scripts[name]
}

func (p *platform) natives(script string) natives {
	switch script {
	case "absent":
		return natives{"ipVersion": p.ipVersion, "statusTexts": p.statusTexts}
	case "buffer":
		return natives{"isUTF8": p.isUTF8}
	case "crypto":
		return p.cryptoNatives()
	case "fs":
		return natives{"ask": p.askForFile}
	case "module", "os", "process":
		return natives{"isBuiltin": p.isBuiltin, "builtins": p.builtins, "log": p.log, "reactions": p.reactions, "task": p.task, "memory": p.memory}
	case "zlib":
		return natives{"compressor": p.compressor, "brotliCompressor": p.brotliCompressor, "decompressor": p.decompressor, "crc32": p.crc32}
	case "equal", "inspect", "util":
		return p.valueNatives()
	}
	return nil
}

func (p *platform) object(functions natives) *goja.Object {
	object := p.VM.CreateObject(nil)
	for key, function := range functions {
		realm.Must(object.Set(key, function))
	}
	return object
}

// Package web adds the globals that plugins know from browsers and Bun. Each is built on first use.
package web

import (
	"embed"
	"time"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

//go:embed dist
var scripts embed.FS

// globals lists the names that each script in dist defines.
var globals = []struct {
	part  string
	names []string
}{
	{"timers", []string{"setTimeout", "setInterval", "setImmediate", "clearTimeout", "clearInterval", "clearImmediate", "queueMicrotask", "reportError"}},
	{"performance", []string{"performance"}},
	{"exception", []string{"DOMException"}},
	{"events", []string{"Event", "CustomEvent", "EventTarget", "AbortController", "AbortSignal"}},
	{"encoding", []string{"TextEncoder", "TextDecoder", "atob", "btoa"}},
	{"buffer", []string{"Buffer"}},
	{"url", []string{"URL", "URLSearchParams"}},
	{"crypto", []string{"crypto", "CryptoKey"}},
	{"blob", []string{"Blob", "File"}},
	{"fetch", []string{"Request", "Response", "Headers", "FormData"}},
	{"clone", []string{"structuredClone"}},
	{"streams", []string{
		"ReadableStream", "ReadableStreamDefaultReader", "ReadableStreamDefaultController",
		"ReadableByteStreamController", "ReadableStreamBYOBReader", "ReadableStreamBYOBRequest",
		"WritableStream", "WritableStreamDefaultWriter", "WritableStreamDefaultController",
		"TransformStream", "TransformStreamDefaultController", "ByteLengthQueuingStrategy", "CountQueuingStrategy",
		"TextEncoderStream", "TextDecoderStream",
	}},
}

// platform is the web globals of one realm.
type platform struct {
	*realm.Realm
	started time.Time
	parts   map[string]*goja.Object
}

// Install defines the globals.
func Install(r *realm.Realm) {
	p := &platform{Realm: r, started: time.Now(), parts: map[string]*goja.Object{}}
	global := r.VM.GlobalObject()
	realm.Must(global.Set("self", global))
	realm.Must(global.Set("global", global))
	r.Lazy(global, p.console, "console")
	r.Provide("fetch", func() *goja.Object { return p.part("fetch") })
	r.Provide("web", func() *goja.Object {
		return r.Function("part", 1, func(call goja.FunctionCall) goja.Value { return p.part(call.Argument(0).String()) })
	})
	r.Provide("events", func() *goja.Object { return p.part("events") })
	for _, group := range globals {
		r.Lazy(global, func() *goja.Object { return p.part(group.part) }, group.names...)
	}
}

// part returns the exports of a script, which it runs the first time. Scripts
// reach each other this way too, because a plugin may replace the globals.
func (p *platform) part(name string) *goja.Object {
	if p.parts[name] == nil {
		functions := p.natives(name)
		functions["part"] = func(call goja.FunctionCall) goja.Value { return p.part(call.Argument(0).String()) }
		p.parts[name] = load(p.Realm, name, functions)
	}
	return p.parts[name]
}

// natives are the Go functions that a script sees as its variable "native". Its TypeScript source declares their types.
type natives map[string]func(goja.FunctionCall) goja.Value

func (p *platform) natives(part string) natives {
	switch part {
	case "timers":
		return p.timerNatives()
	case "performance", "events":
		return natives{"now": p.now, "timeOrigin": p.timeOrigin}
	case "encoding":
		return natives{"toBytes": p.toBytes, "toText": p.toText, "decoder": p.decoder, "encodeInto": p.encodeInto}
	case "buffer":
		return natives{"toBytes": p.toBytes, "toText": p.toText, "compare": p.compare, "search": p.search, "encodeInto": p.encodeInto}
	case "blob":
		return natives{"toBytes": p.toBytes, "toText": p.toText}
	case "url":
		return natives{"parse": p.parseURL, "update": p.updateURL, "parseForm": p.parseForm, "escapeForm": p.escapeForm}
	case "crypto":
		return natives{"fillRandom": p.fillRandom, "uuid": p.uuid, "digest": p.digest, "hmac": p.hmac, "equal": p.equal}
	case "fetch":
		return natives{"toBytes": p.toBytes, "toText": p.toText, "href": p.href, "uuid": p.uuid, "parseMultipart": p.parseMultipart}
	case "clone":
		return natives{"kind": p.kind}
	}
	return natives{}
}

// load runs dist/NAME.js and returns its exports.
func load(r *realm.Realm, name string, functions natives) *goja.Object {
	script, err := scripts.ReadFile("dist/" + name + ".js")
	if err != nil {
		r.Throw("TypeError", "the host provides no "+name)
	}
	native := r.VM.CreateObject(nil)
	for key, function := range functions {
		realm.Must(native.Set(key, function))
	}
	return r.Part(name, string(script), native)
}

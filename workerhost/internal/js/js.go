// Package js assembles the JavaScript platform that plugins run on.
package js

import (
	"github.com/pluginhost/pluginhost/workerhost/internal/js/es"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/layout"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/mathfn"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/node"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/regex"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/wasm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/web"
)

// New returns a realm with every global that a plugin may use.
func New(hooks realm.Hooks) *realm.Realm {
	r := realm.New(hooks)
	realm.Must(layout.Check(r.VM))

	// The language: built-ins that goja lacks or gets wrong.
	proxies := es.Install(r)
	installFunctionClasses(r, proxies)
	mathfn.Install(r)
	installDisposeSymbols(r)
	installCaptureStackTrace(r)

	// Regular expressions.
	regex.Install(r, proxies)

	// The web platform.
	web.Install(r)
	wasm.Install(r)

	// Node's modules, for a bundle that imports them.
	node.Install(r)

	// Intl and the toLocale methods.
	intl.Install(r)

	return r
}

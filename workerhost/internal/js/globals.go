package js

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/go-sourcemap/sourcemap"

	"github.com/pluginhost/pluginhost/internal/suggest"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/syntax"
)

const (
	maxMissingGlobals = 50

	givenByNode  = `set "platform": "node" in plugin.json`
	givenByHosts = `fetch comes with a host under "access": {"hosts": …} in plugin.json`
)

// MissingGlobals warns of the globals that a bundle uses and r lacks, once for each file of the author's and each package.
// The bundle's top-level code has run in r, so what its polyfills add is there.
func MissingGlobals(r *realm.Realm, code string, sourceMap []byte) (warnings pluginsdk.Problems) {
	origins, mapErr := sourcemap.Parse("", sourceMap)
	tree, parseErr := goja.Parse(generatedFile, code, parser.WithDisableSourceMaps)
	if mapErr != nil || parseErr != nil {
		return nil // the load has said so
	}
	tree.File.SetSourceMap(origins)
	present := r.VM.GlobalObject().GetOwnPropertyNames()
	uses := slices.DeleteFunc(syntax.GlobalUses(tree), func(use syntax.GlobalUse) bool { return slices.Contains(present, use.Name.String()) })

	// A unit is a file of the author's, or a whole package. One that asks about its surroundings is trusted to act on the answer.
	type nameIn struct{ name, unit string }
	probed, probes, told := map[nameIn]bool{}, map[string]bool{}, map[nameIn]bool{}
	places := make([]file.Position, len(uses))
	for i, use := range uses {
		if places[i] = unescaped(tree.File.Position(int(use.Idx) - tree.File.Base())); use.Probe {
			unit, _ := unitOf(places[i].Filename)
			probed[nameIn{familyOf(use.Name.String()), unit}], probes[unit] = true, true
		}
	}
	for i, use := range uses {
		name, at := use.Name.String(), places[i]
		unit, isPackage := unitOf(at.Filename)
		source := sourceOf(name)
		guarded := probed[nameIn{familyOf(name), unit}]
		if isPackage { // packages carry code for other platforms, which never runs here
			guarded = probes[unit] || use.InTry || source != givenByNode && source != givenByHosts
		}
		if guarded || told[nameIn{name, unit}] || !(frame{at: at}).inPlugin() || len(warnings) == maxMissingGlobals {
			continue
		}
		told[nameIn{name, unit}] = true
		warnings = append(warnings, pluginsdk.Problem{
			File: at.Filename, Line: at.Line, Column: at.Column, Message: name + " is not defined in this plugin, so using it throws",
			Suggestion: cmp.Or(source, suggest.DidYouMean(name, present), "declare it, or import it from a package"),
		})
	}
	return warnings
}

func unitOf(name string) (unit string, isPackage bool) {
	const folder = "/node_modules/"
	name = "/" + name
	at := strings.LastIndex(name, folder)
	if at < 0 {
		return name, false
	}
	steps := strings.SplitN(name[at+len(folder):], "/", 3)
	if len(steps) > 1 && strings.HasPrefix(steps[0], "@") {
		return steps[0] + "/" + steps[1], true
	}
	return steps[0], true
}

// familyOf joins the names that come together, so that typeof window also guards document.
func familyOf(name string) string {
	switch name {
	case "window", "document", "navigator", "location", "localStorage", "sessionStorage":
		return "window"
	case "process", "require", "module", "exports", "__dirname", "__filename":
		return "process"
	}
	return name
}

// sourceOf says what gives a well-known global, or what takes its place.
func sourceOf(name string) string {
	switch name {
	case "process", "require", "__dirname", "__filename", "MessageChannel", "MessagePort", "MessageEvent":
		return givenByNode
	case "fetch":
		return givenByHosts
	case "XMLHttpRequest", "WebSocket", "EventSource":
		return "only fetch reaches the network, and " + givenByHosts
	case "localStorage", "sessionStorage", "indexedDB", "caches":
		return `use storage from @cadcamfun/plugin-sdk/tool, which comes with "access": {"storage": …} in plugin.json`
	case "window", "document", "navigator", "location", "DOMParser", "Image", "OffscreenCanvas", "alert", "requestAnimationFrame":
		return "a plugin has no page: use globalThis, or a package that works without a browser"
	case "Bun", "Deno":
		return `use Node's modules; for files, ask for "access": {"folders": …} in plugin.json`
	case "Worker", "SharedArrayBuffer", "Atomics":
		return `a plugin has one thread; with "stateless": true in plugin.json, its calls run side by side`
	case "CompressionStream", "DecompressionStream":
		return "import node:zlib"
	}
	return ""
}

// Package builtin names Node's modules, for the compiler and for the worker that supplies them.
package builtin

import (
	"slices"
	"strings"
)

// Home is where every plugin finds its folder, so that it learns no path of the host.
const Home = "/plugin"

// Module is one of Node's modules.
type Module struct {
	Name string
	// Script is the one in package node that exports the module, under its name.
	Script string
	// Pure modules are there for every plugin. The others need "platform": "node".
	Pure bool
}

// Modules lists them all. A name with "node:" cannot be imported without it.
var Modules = []Module{
	{"assert", "assert", true},
	{"assert/strict", "assert", true},
	{"async_hooks", "hooks", false},
	{"buffer", "buffer", true},
	{"child_process", "absent", false},
	{"cluster", "absent", false},
	{"console", "hooks", false},
	{"constants", "os", false},
	{"crypto", "crypto", true},
	{"dgram", "absent", false},
	{"diagnostics_channel", "hooks", false},
	{"dns", "absent", false},
	{"dns/promises", "absent", false},
	{"domain", "absent", false},
	{"events", "events", true},
	{"fs", "fs", false},
	{"fs/promises", "fs", false},
	{"http", "absent", false},
	{"http2", "absent", false},
	{"https", "absent", false},
	{"inspector", "absent", false},
	{"inspector/promises", "absent", false},
	{"module", "module", false},
	{"net", "absent", false},
	{"node:sqlite", "absent", false},
	{"node:test", "absent", false},
	{"os", "os", false},
	{"path", "path", true},
	{"path/posix", "path", true},
	{"path/win32", "path", true},
	{"perf_hooks", "hooks", false},
	{"process", "process", false},
	{"punycode", "url", true},
	{"querystring", "querystring", true},
	{"readline", "readline", false},
	{"readline/promises", "readline", false},
	{"repl", "absent", false},
	{"stream", "stream", true},
	{"stream/consumers", "webstreams", true},
	{"stream/promises", "stream", true},
	{"stream/web", "webstreams", true},
	{"string_decoder", "decoder", true},
	{"sys", "util", true},
	{"timers", "timers", true},
	{"timers/promises", "timers", true},
	{"tls", "absent", false},
	{"trace_events", "absent", false},
	{"tty", "absent", false},
	{"url", "url", true},
	{"util", "util", true},
	{"util/types", "util", true},
	{"v8", "absent", false},
	{"vm", "absent", false},
	{"wasi", "absent", false},
	{"worker_threads", "channel", false},
	{"zlib", "zlib", true},
}

// Find looks up what an import names, with or without "node:".
func Find(specifier string) (Module, bool) {
	bare := strings.TrimPrefix(specifier, "node:")
	i := slices.IndexFunc(Modules, func(m Module) bool { return m.Name == specifier || m.Name == bare })
	if i < 0 {
		return Module{}, false
	}
	return Modules[i], true
}

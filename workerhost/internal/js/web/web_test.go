package web_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

// The expected values are Bun's, from jstest/record.js.
func TestMatchesBun(t *testing.T) {
	for _, name := range []string{"timers", "encoding", "buffer", "url", "crypto", "events", "clone", "streams", "fetch"} {
		t.Run(name, func(t *testing.T) { jstest.Probes(t, "testdata/"+name+".js") })
	}
}

func TestPartsLoadInAHardenedRealm(t *testing.T) {
	got := jstest.Load(t, "testdata/hardened.js").Call(t, "all")
	if want := `["TimeoutError","InvalidCharacterError","c3a4","RangeError","d",1,20,"e","f","SuppressedError"]`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func logOf(t *testing.T, probe string) []string {
	p := jstest.Load(t, "testdata/console.js")
	p.Call(t, probe)
	return p.Log
}

func TestConsole(t *testing.T) {
	for probe, want := range map[string][]string{
		"levels":     {"info: log", "info: info", "debug: debug", "warn: warn", "error: error"},
		"primitives": {"info: a 1.5 -0 2n true null undefined Symbol(s)", "info: "},
		"directives": {`info: a|1|2|3.5|[ 1 ]|{"b":2}||%|%z|%s`, "info: 100%%"},
		"objects": {`info: { a: [ 1, <empty>, "x" ], "b-c": Tool { id: 1 }, lazy: [Getter], f: [Function: f], Tool: [class Tool] } ` +
			`{ name: "a", self: [Circular] } [object that cannot be inspected]`},
		"builtIns": {`info: Map(1) { 1 => Set(1) { "a" } } 1970-01-01T00:00:00.000Z /a/g Uint8Array(1) [ 1 ] <Buffer 61> ` +
			`Promise { 1 } URL { a:b } [Object: null prototype] {}`},
		"depth":    {"info: { a: { b: { c: { d: { e: [Object] } } } } }"},
		"errors":   {`info: { failure: [RangeError: far] { code: "E", cause: 1 } }`},
		"groups":   {"info: a", "warn:   b", "info: c"},
		"counters": {"info: default: 1", "info: default: 2", "info: default: 1", "error: Assertion failed: 1 left", `warn: Timer "t" does not exist`},
		"table":    {"info: | (index) | d    | name |\n| ------- | ---- | ---- |\n| 0       | 6    | mill |\n| 1       | 12.5 |      |"},
		"uncaught": {"uncaught: listener", "uncaught: microtask", "uncaught: timer"},
	} {
		if diff := cmp.Diff(want, logOf(t, probe)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", probe, diff)
		}
	}
}

func TestConsoleShowsStacks(t *testing.T) {
	log := logOf(t, "stack")
	for i, title := range []string{"error: TypeError: boom\n", "info: Trace: here\n"} {
		if !strings.HasPrefix(log[i], title) || !strings.Contains(log[i], "console.js:") {
			t.Errorf("entry %d = %q", i, log[i])
		}
	}
}

func TestConsoleEntriesAreBounded(t *testing.T) {
	log := logOf(t, "huge")
	if len(log) != 6 {
		t.Fatalf("%d entries, want 6", len(log))
	}
	for i, entry := range log {
		if len(entry) > 17<<10 {
			t.Errorf("entry %d has %d bytes", i, len(entry))
		}
	}
}

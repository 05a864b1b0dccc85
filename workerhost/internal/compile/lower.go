package compile

import (
	"bytes"
	_ "embed"
	"regexp"
	"slices"
	"strings"
)

// Unsupported is the syntax that goja lacks and esbuild must lower. Pass the output through FixHelpers.
var Unsupported = map[string]bool{
	"async-generator": false, "using": false, "decorators": false,
	"import-meta": false, "dynamic-import": false, "regexp-match-indices": false, "regexp-set-notation": false,
	"optional-chain": false, // goja corrupts its stack on a?.b(...c)
}

//go:embed helpers.js
var helpers string

// FixHelpers swaps esbuild's faulty helpers for ours, in a bundle that is not
// minified. It moves no line of the sources, so their source map still holds.
func FixHelpers(code string) string {
	// The helpers come first, and a comment opens each source. Their own comments stand inside a call.
	firstSource := regexp.MustCompile(`[\n;{]\n *// `).FindStringIndex(code)
	if firstSource == nil {
		return code
	}
	head := code[:firstSource[0]]
	helper := regexp.MustCompile(`(?m)^ *var (__await|__asyncGenerator|__yieldStar|__require)\d* = `)
	if !helper.MatchString(head) {
		return code
	}
	return helper.ReplaceAllString(head, "${0}true ? __sidecarHelpers().$1 : ") + keepSuper(code[len(head):]) + helpers
}

// keepSuper mends async generator methods that use super. esbuild moves their body
// into a plain function, where super is an error. This makes that function a
// method of an object whose prototype forwards to the real super.
func keepSuper(code string) string {
	const forwarder = `{ __proto__: new Proxy({}, { get: (_, k) => super[k], set: (_, k, v) => (super[k] = v, true) }), *body(`
	usesSuper := func(text string) bool { return strings.Contains(text, "super.") || strings.Contains(text, "super[") }
	if !strings.Contains(code, "return __asyncGenerator") || !usesSuper(code) {
		return code
	}
	lines, plainFunction := strings.Split(code, "\n"), regexp.MustCompile(`\bfunction\b`)
	for i := 1; i < len(lines); i++ {
		indent, _, opens := strings.Cut(lines[i], "return __asyncGenerator")
		if !opens || strings.TrimSpace(indent) != "" || plainFunction.MatchString(lines[i-1]) {
			continue
		}
		if length := slices.Index(lines[i:], indent+"});"); length > 0 && slices.ContainsFunc(lines[i:i+length], usesSuper) {
			lines[i] = strings.Replace(lines[i], "function* (", forwarder, 1)
			lines[i+length] = indent + "} }.body);"
		}
	}
	return strings.Join(lines, "\n")
}

// hideRequire makes "typeof require" undefined outside CommonJS modules, where
// esbuild would say "function". Libraries take that to mean that they run on Node.
func hideRequire(code []byte) {
	if !bytes.Contains(code, []byte("typeof __require")) {
		return
	}
	commonJS, probe := regexp.MustCompile(`^.*\nvar \S+ = __commonJS\(\{`), regexp.MustCompile(`typeof __require\b`)
	for source := range bytes.SplitSeq(code, []byte("\n\n// ")) {
		if !commonJS.Match(source) {
			for _, found := range probe.FindAll(source, -1) {
				copy(found, "typeof   require")
			}
		}
	}
}

package compile

import (
	"bytes"
	_ "embed"
	"regexp"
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

//go:embed finishing.js
var finishing string

// These give the objects that the two files make.
const helperCall, finishingCall = "__sidecarHelpers()", "__sidecarFinishing()"

// withHelpers is FixHelpers for a plugin, whose lowering package syntax goes on to finish.
func withHelpers(code string) string {
	if code = FixHelpers(code); strings.Contains(code, finishingCall) || strings.Contains(code, helperCall+".__asyncGenerator") {
		return code + finishing
	}
	return code
}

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
	return helper.ReplaceAllString(head, "${0}true ? "+helperCall+".$1 : ") + code[len(head):] + helpers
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

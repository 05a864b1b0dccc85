package compile

import (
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

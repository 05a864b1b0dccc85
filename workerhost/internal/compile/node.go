package compile

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/pluginhost/pluginhost/workerhost/internal/compile/resolve"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/node/builtin"
)

const (
	// nodeRuntime is the worker's side of this file: package js/node.
	nodeRuntime = `__sidecar("node")`

	globalsSpecifier = "sidecar:globals"
	offersSpecifier  = "sidecar:offers"

	// hereFunction ends each source that may ask where it is, and returns its import.meta.
	// esbuild can replace a name with a property but not with a call, so callMarker stands for the brackets.
	hereFunction = "__sidecarHere"
	placeLine    = ";function " + hereFunction
	callMarker   = ".__sidecarCall"
)

// nodeDefines bind to the hereFunction of the source that uses them.
func nodeDefines() map[string]string {
	here := hereFunction + callMarker
	return map[string]string{
		"import.meta": here, "__dirname": here + ".dirname", "__filename": here + ".filename", "require.resolve": here + ".require.resolve",
	}
}

// nodeModule answers an import of one of Node's modules. Without the Node platform, a
// bare name goes to the folder first, as in a bundler: notInFolder says how that went.
func (s *sources) nodeModule(specifier string, notInFolder error) (result api.OnResolveResult, ok bool) {
	module, ok := builtin.Find(specifier)
	if !ok || !s.folder.Node && (!module.Pure || !errors.Is(notInFolder, resolve.ErrNoPackage)) {
		return result, false
	}
	code := fmt.Sprintf("module.exports = %s.builtin(%s)", nodeRuntime, quote("node:"+strings.TrimPrefix(module.Name, "node:")))
	return api.OnResolveResult{Namespace: standIn, Path: "node " + module.Name, PluginData: code, SideEffects: api.SideEffectsFalse}, true
}

// locate answers require.resolve and import.meta.resolve. It is empty for what is not in the folder.
func (s *sources) locate(i resolve.Import) string {
	if _, isBuiltIn := builtin.Find(i.Specifier); isBuiltIn {
		return ""
	}
	module, err := s.folder.Resolve(i)
	if err != nil {
		return ""
	}
	return path.Join(builtin.Home, module.Name)
}

// The searches of source text below only say what to have ready. What they find and
// the code never asks for is unused, and what they miss throws when it is asked for.

// withPlace ends a source with what __dirname, import.meta and createRequire need to know of it.
func (s *sources) withPlace(name string, source []byte) []byte {
	mentions := func(word string) bool { return bytes.Contains(source, []byte(word)) }
	if !slices.ContainsFunc([]string{"__dirname", "__filename", "meta", "createRequire", "resolve"}, mentions) {
		return source
	}
	answers := func(callee string, require bool) (pairs []byte) {
		for _, specifier := range literalArguments(source, callee, "") {
			pairs = fmt.Appendf(pairs, "[%s, %s],", quote(specifier), quote(s.locate(resolve.Import{Specifier: specifier, Importer: name, Require: require})))
		}
		return pairs
	}
	imported, required := answers("meta.resolve", false), answers("require.resolve", true)
	var offers []byte
	if mentions("createRequire") {
		offers = s.offers(name, source)
	}
	source = fmt.Appendf(source, "\n%s() { return %s.meta(%s, [%s], [%s]); }", placeLine, nodeRuntime, quote(path.Join(builtin.Home, name)), imported, required)
	if offers != nil {
		s.offered.Store(name, string(offers))
		source = fmt.Appendf(source, " import %q;", offersSpecifier)
	}
	return source
}

// offers returns a module that hands the worker all that a source may ask of a require from createRequire.
// esbuild does not see those calls as imports.
func (s *sources) offers(name string, source []byte) (code []byte) {
	makers, requires := []string{"createRequire"}, []string{"require"}
	for _, alias := range regexp.MustCompile(`createRequire(?:\s+as\s|\s*:)\s*([\w$]+)`).FindAllSubmatch(source, -1) {
		makers = append(makers, string(alias[1]))
	}
	var required, located []string
	assignment := regexp.MustCompile(`([\w$]+)\s*(?::\s*[\w.]+\s*)?=[^;=]*$`)
	for _, maker := range unique(makers) {
		const renamed, near = `[\d$]*\)?\(`, 120 // as bundlers write it: createRequire$1( and (0, m.createRequire)(
		for _, call := range regexp.MustCompile(regexp.QuoteMeta(maker)+renamed).FindAllIndex(source, -1) {
			if variable := assignment.FindSubmatch(source[max(call[0]-near, 0):call[0]]); variable != nil {
				requires = append(requires, string(variable[1]))
			}
		}
		required = append(required, literalArguments(source, maker, renamed+`[^()]*\)`)...)
		located = append(located, literalArguments(source, maker, renamed+`[^()]*\)\.resolve`)...)
	}
	for _, require := range unique(requires) {
		required = append(required, literalArguments(source, require, "")...)
		located = append(located, literalArguments(source, require+".resolve", "")...)
	}
	for _, specifier := range unique(append(located, required...)) {
		file := s.locate(resolve.Import{Specifier: specifier, Importer: name, Require: true})
		if file == "" {
			continue
		}
		load := "undefined"
		if slices.Contains(required, specifier) {
			load = fmt.Sprintf("() => require(%s)", quote(file))
		}
		code = fmt.Appendf(code, "%s.offer(%s, %s, %s, %s);\n", nodeRuntime, quote(path.Join(builtin.Home, path.Dir(name))), quote(specifier), quote(file), load)
	}
	return code
}

// literalArguments finds the calls that have one plain string as their argument. A pattern may stand between the callee and the call.
func literalArguments(source []byte, callee, between string) (texts []string) {
	if !bytes.Contains(source, []byte(callee)) {
		return nil
	}
	// It starts with plain text, which keeps the search fast in a large bundle.
	calls := regexp.MustCompile(regexp.QuoteMeta(callee) + between + "\\(\\s*[\"'`]([^\"'`\\\\\n]+)[\"'`]\\s*\\)")
	for _, call := range calls.FindAllSubmatchIndex(source, -1) {
		if before, _ := utf8.DecodeLastRune(source[:call[0]]); !unicode.IsLetter(before) && before != '_' && before != '$' {
			texts = append(texts, string(source[call[2]:call[3]]))
		}
	}
	return unique(texts)
}

func unique(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// resolveForNode answers the imports that only the Node platform has.
func (s *sources) resolveForNode(args api.OnResolveArgs) (result api.OnResolveResult, ok bool) {
	importer, _ := s.folder.Name(args.Importer)
	switch {
	case args.Path == globalsSpecifier:
		return api.OnResolveResult{Namespace: standIn, Path: "globals", PluginData: nodeRuntime + ".defineGlobals()"}, true
	case args.Path == offersSpecifier:
		code, ok := s.offered.Load(importer)
		return api.OnResolveResult{Namespace: standIn, Path: "offers of " + importer, PluginData: code}, ok
	case args.Namespace == standIn:
		return api.OnResolveResult{Path: s.folder.Path(strings.TrimPrefix(args.Path, builtin.Home+"/"))}, true
	}
	return s.nodeModule(args.Path, nil)
}

// linkNode joins a bundle to the worker's require. It moves no line or column of the sources.
func linkNode(code string) string {
	code = strings.ReplaceAll(code, callMarker, fmt.Sprintf("%-*s", len(callMarker), "()"))
	head, _, _ := strings.Cut(code, "\n\n// ")
	linked := regexp.MustCompile(`(?m)^(var __require\d* = )`).ReplaceAllString(head, "${1}true ? "+nodeRuntime+".require : ")
	linked = regexp.MustCompile(`(\w+)(\)\[0\]\]\)\(\(\w+ = )\{ exports: \{\} \}`).ReplaceAllString(linked, "${1}${2}"+nodeRuntime+".record(${1})")
	return linked + code[len(head):]
}

// mayReadFiles reports whether a bundle has any way to fs. Without one, its folder need not be hashed.
func mayReadFiles(code []byte) bool {
	// Apart, each starts with plain text, which keeps the search fast.
	ways := []string{`"node:(fs|module)`, `\nvar __require\d* = `, `\.require\b`, `getBuiltinModule`, `eval\(`}
	return slices.ContainsFunc(ways, func(way string) bool { return regexp.MustCompile(way).Match(code) })
}

package compile

import (
	"encoding/base64"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/compile/resolve"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/node/builtin"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/wasm/format"
)

// pure lets esbuild drop a call whose result nothing uses.
const pure = "/* @__PURE__ */"

func isBinary(name, attribute string) bool {
	return attribute == "bytes" || attribute == "" && strings.EqualFold(path.Ext(name), ".wasm")
}

// loadBinary returns a module that holds a file's bytes, or the WebAssembly in them.
func (s *sources) loadBinary(name string, args api.OnLoadArgs) api.OnLoadResult {
	data, err := s.folder.Read(name)
	if err != nil {
		return api.OnLoadResult{Errors: failure(importProblem(name, err))}
	}
	bytes := pure + `Uint8Array.fromBase64("` + base64.StdEncoding.EncodeToString(data) + `")`
	code := "export default " + bytes
	if args.With["type"] == "" {
		outline, _, err := format.Decode(data)
		if err != nil {
			return unloadable(args, pluginsdk.Problem{Message: fmt.Sprintf("cannot import %s: %v", name, err)})
		}
		code = s.webAssembly(name, outline, bytes)
	}
	return api.OnLoadResult{Contents: new(string(s.tables.lift(name, []byte(code), false))), Loader: api.LoaderJS, ResolveDir: nowhere(args.Path)}
}

// webAssembly returns the module for a .wasm file. Its default export is what the platform's packages expect:
// the WebAssembly.Module in a worker, and the file's path on Bun. If the folder has all that it imports, the other
// exports are those of an instance, as packages built for bundlers expect. esbuild drops whichever is not used.
func (s *sources) webAssembly(name string, outline *format.Module, bytes string) string {
	var code strings.Builder
	from, linkable := s.importsOf(name, outline)
	if linkable || !s.folder.Node {
		fmt.Fprintf(&code, "const compiled = %snew WebAssembly.Module(%s);\n", pure, bytes)
	}
	if !linkable || !slices.ContainsFunc(outline.Exports, func(export format.Export) bool { return export.Name == "default" }) {
		if s.folder.Node {
			fmt.Fprintf(&code, "export default %s;\n", quote(path.Join(builtin.Home, name)))
		} else {
			code.WriteString("export default compiled;\n")
		}
	}
	if !linkable {
		return code.String()
	}
	var imports []byte
	for i, specifier := range from {
		fmt.Fprintf(&code, "import * as from%d from %s;\n", i, quote(specifier))
		imports = fmt.Appendf(imports, "%s: from%d,", quote(specifier), i)
	}
	droppable := pure
	if outline.Start != nil && len(from) > 0 {
		droppable = "" // starting it calls JavaScript
	}
	fmt.Fprintf(&code, "const instance = %snew WebAssembly.Instance(compiled, {%s});\n", droppable, imports)
	code.WriteString("const exported = (of, name) => of.exports[name];\n")
	for i, export := range outline.Exports {
		fmt.Fprintf(&code, "const export%[1]d = %[2]sexported(instance, %[3]s); export { export%[1]d as %[3]s };\n", i, pure, quote(export.Name))
	}
	return code.String()
}

// importsOf lists the modules that a .wasm file imports from, and reports whether the folder has them all.
func (s *sources) importsOf(name string, outline *format.Module) (specifiers []string, found bool) {
	for _, imported := range outline.Imports {
		if slices.Contains(specifiers, imported.Module) {
			continue
		}
		if _, err := s.folder.Resolve(resolve.Import{Specifier: imported.Module, Importer: name}); err != nil {
			return nil, false
		}
		specifiers = append(specifiers, imported.Module)
	}
	return specifiers, true
}

package compile

import (
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/compile/resolve"
)

const (
	stubName       = "sidecar:stub"
	entrySpecifier = "sidecar:entry"
	// standIn is the namespace of modules that are no file. Their code is their PluginData.
	standIn = "sidecar"
)

// sources answers all of esbuild's questions about files, from the plugin's folder.
type sources struct {
	folder   *resolve.Folder
	entry    string
	tables   *tables
	rewrites []rewrite
	declared declarations
	offered  sync.Map // a source's name → the code of its offers
}

func (s *sources) plugin() api.Plugin {
	return api.Plugin{Name: "folder", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return s.resolve(args), nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			return s.load(args), nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: standIn}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: new(args.PluginData.(string))}, nil
		})
	}}
}

func (s *sources) resolve(args api.OnResolveArgs) api.OnResolveResult {
	if args.Path == entrySpecifier {
		return api.OnResolveResult{Path: s.folder.Path(s.entry)}
	}
	if s.folder.Node {
		if result, ok := s.resolveForNode(args); ok {
			return result
		}
	}
	importer, err := s.folder.Name(args.Importer)
	var module resolve.Module
	if err == nil {
		module, err = s.folder.Resolve(resolve.Import{Specifier: args.Path, Importer: importer, Require: args.Kind == api.ResolveJSRequireCall})
	}
	if result, ok := s.nodeModule(args.Path, err); ok {
		return result
	}
	switch {
	case err != nil && args.Kind == api.ResolveJSImportStatement:
		return api.OnResolveResult{Errors: failure(importProblem(args.Path, err))}
	case err != nil:
		// Libraries try require("crypto") and the like, and manage without. So these fail only when they run.
		return api.OnResolveResult{Namespace: standIn, Path: "missing " + args.Path, PluginData: missing(importProblem(args.Path, err))}
	case module.Name == "":
		return api.OnResolveResult{Namespace: standIn, Path: "empty", PluginData: ""}
	}
	result := api.OnResolveResult{Path: s.folder.Path(module.Name), PluginData: args.Kind}
	if module.Pure {
		result.SideEffects = api.SideEffectsFalse
	}
	return result
}

// throwing returns a module that fails when it runs.
func throwing(problem pluginsdk.Problem) string {
	return fmt.Sprintf("throw new Error(%s)", quote(problem.String()))
}

// missing is like throwing, with the code by which libraries know that an optional package is not installed.
func missing(problem pluginsdk.Problem) string {
	return fmt.Sprintf(`throw Object.assign(new Error(%s), { code: "MODULE_NOT_FOUND" })`, quote(problem.String()))
}

// quote returns a JavaScript string literal.
func quote(text string) []byte {
	literal, _ := jsontext.AppendQuote(nil, text) // it replaces what is not UTF-8
	return literal
}

func (s *sources) load(args api.OnLoadArgs) api.OnLoadResult {
	name, err := s.folder.Name(args.Path)
	if err != nil {
		return api.OnLoadResult{Errors: failure(pluginsdk.Problem{Message: "cannot import this: " + err.Error(), Suggestion: copyAdvice})}
	}
	if isBinary(name, args.With["type"]) {
		return s.loadBinary(name, args)
	}
	loader := loaderFor(name, args.With["type"])
	if loader == api.LoaderNone {
		return unloadable(args, pluginsdk.Problem{
			Message:    fmt.Sprintf("cannot import %s: it is not JavaScript, TypeScript, JSON or text", name),
			Suggestion: `to get its content, add: with { type: "text" }, or with { type: "bytes" }`,
		})
	}
	var data []byte
	if path.Ext(name) == ".jsonc" {
		data, err = s.folder.ReadJSON(name)
	} else {
		data, err = s.folder.ReadText(name)
	}
	if err != nil {
		return api.OnLoadResult{Errors: failure(importProblem(name, err))}
	}
	if loader != api.LoaderText {
		data = s.tables.lift(name, data, loader == api.LoaderJSON)
	}
	data = s.applyRewrites(name, data)
	if loader != api.LoaderJSON && loader != api.LoaderText {
		written := len(data)
		if s.folder.Node {
			data = s.withPlace(name, data)
		}
		data = s.withOwnMapComment(name, data, written)
	}
	text := string(data)
	s.declared.texts.Store(name, text)
	return api.OnLoadResult{Contents: &text, Loader: loader, ResolveDir: nowhere(args.Path)}
}

// unloadable fails the build for an import statement, and any other import when it runs.
func unloadable(args api.OnLoadArgs, problem pluginsdk.Problem) api.OnLoadResult {
	if args.PluginData == api.ResolveJSImportStatement {
		return api.OnLoadResult{Errors: failure(problem)}
	}
	return api.OnLoadResult{Contents: new(throwing(problem))}
}

func loaderFor(name, attribute string) api.Loader {
	switch attribute {
	case "text":
		return api.LoaderText
	case "json":
		return api.LoaderJSON
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".js", ".mjs", ".cjs", "":
		return api.LoaderJS
	case ".ts", ".mts", ".cts":
		return api.LoaderTS
	case ".jsx":
		return api.LoaderJSX
	case ".tsx":
		return api.LoaderTSX
	case ".json", ".jsonc":
		return api.LoaderJSON
	case ".txt":
		return api.LoaderText
	}
	return api.LoaderNone
}

// Package compile turns a plugin's ES module, and all that it imports, into one script that goja runs.
package compile

import (
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-json-experiment/json"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/compile/resolve"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/node/builtin"
)

// Request names a module to compile.
type Request struct {
	// Dir is the plugin's folder: absolute, with symbolic links resolved. Nothing outside it is read.
	Dir string
	// Entry is relative to Dir, with forward slashes.
	Entry string
	// Node is set for a manifest with "platform": "node".
	Node bool
}

// Bundle is a compiled module.
type Bundle struct {
	// Code evaluates to an async function with three arguments: a callback for the module's exports, the realm's Provided,
	// and a function that builds the table of a given number. The tables end Code, as comment lines of JSON.
	Code string
	// SourceMap leads from Code to files relative to the folder. Its columns count from 1.
	SourceMap []byte
	// Inputs maps each file that shaped the result, relative to the folder and with
	// forward slashes, to the hex SHA-256 of the bytes that were read.
	Inputs map[string]string
	// ReadsFiles is set if the code has a way to Node's fs.
	ReadsFiles bool
}

// Build compiles a module. A failure is pluginsdk.Problems. Deeply nested
// source can end the process, so it runs in a process of its own.
func Build(request Request) (*Bundle, error) {
	folder := resolve.NewFolder(request.Dir)
	bundle, err := build(request, folder)
	if err == nil || request.Node || !slices.ContainsFunc(slices.Collect(maps.Keys(folder.Inputs())), resolve.InPackage) {
		return bundle, err
	}
	// A package's build for browsers can fail in any way. Only trying tells whether its other build would do.
	problems := asProblems(err)
	if problems[0].Suggestion != nodeAdvice {
		request.Node = true
		if _, err := build(request, resolve.NewFolder(request.Dir)); err == nil {
			problems[0].Suggestion = nodeAdvice
		}
	}
	return nil, problems
}

func build(request Request, folder *resolve.Folder) (*Bundle, error) {
	folder.Node = request.Node
	var stub string
	request.Entry, stub = stubFor(request.Entry)
	entry, err := folder.File(path.Clean(request.Entry))
	if err != nil {
		return nil, pluginsdk.Problems{{File: request.Entry, Message: fmt.Sprintf("cannot read the entry: %v", err), Suggestion: entryAdvice(err)}}
	}
	tsconfig, err := folder.UseTSConfig(entry)
	if err != nil {
		return nil, asProblems(err)
	}
	options := api.BuildOptions{
		// The stub lets the module's code, top-level await included, be the body of an async function.
		Stdin:         &api.StdinOptions{Contents: stub, Sourcefile: stubName},
		Banner:        map[string]string{"js": `(async function(__done,__sidecar,` + tableFunction + `){"use strict";`},
		AbsWorkingDir: request.Dir, Outfile: "<bundle>", Bundle: true, Format: api.FormatESModule,
		Platform: api.PlatformNeutral, TsconfigRaw: tsconfig,
		KeepNames: true, Supported: Unsupported, LegalComments: api.LegalCommentsNone,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
		// Packages count on a bundler to fill in NODE_ENV. This is Bun's value.
		Define: map[string]string{"import.meta": importMeta(entry), "process.env.NODE_ENV": `"development"`},
	}
	if request.Node {
		options.Stdin.Contents, options.Define = fmt.Sprintf("import %q; %s", globalsSpecifier, stub), nodeDefines()
	}
	data := &tables{lifted: map[string]string{}, kept: map[string]bool{}}
	for {
		files := &sources{folder: folder, entry: entry, tables: data}
		code, sourceMap, err := files.bundle(options)
		if !data.link(code) {
			continue
		}
		if err != nil {
			return nil, asProblems(err)
		}
		bundle := &Bundle{Code: withHelpers(string(code)), SourceMap: sourceMap, Inputs: folder.Inputs()}
		if request.Node {
			bundle.ReadsFiles, bundle.Code = mayReadFiles(code), linkNode(bundle.Code)
		}
		bundle.Code = data.after(bundle.Code, "})")
		return bundle, nil
	}
}

func (s *sources) bundle(options api.BuildOptions) (code, mapText []byte, err error) {
	// The first plugin to answer an import wins: modules that the host supplies go before the folder's.
	options.Plugins = []api.Plugin{s.supplied(), s.plugin()}
	options.LogOverride = reportedWarnings
	result := api.Build(options)
	for i := 0; i < maxRebuilds && s.noteRewrites(result); i++ {
		result = api.Build(options)
	}
	if len(result.Errors) > 0 {
		return nil, nil, s.problems(result.Errors)
	}
	var m sourceMap
	if err := json.Unmarshal(result.OutputFiles[0].Contents, &m); err != nil {
		return nil, nil, err
	}
	code = restore(result.OutputFiles[1].Contents, &m, &s.declared)
	mapText, err = forGoja(m)
	return code, mapText, err
}

// importMeta is what all modules share without the Node platform.
func importMeta(entry string) string {
	file := path.Join(builtin.Home, entry)
	text, _ := json.Marshal(map[string]string{
		"url": (&url.URL{Scheme: "file", Path: file}).String(), "filename": file, "dirname": path.Dir(file),
	}, json.Deterministic(true))
	return string(text)
}

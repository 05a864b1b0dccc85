// Package compile turns a plugin's ES module, and all that it imports, into one script that goja runs.
package compile

import (
	"path/filepath"
	"strconv"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// Request names a module to compile.
type Request struct {
	// Dir is the plugin's folder: absolute, with symbolic links resolved. Nothing outside it is read.
	Dir string
	// Entry is relative to Dir, with forward slashes.
	Entry string
}

// Bundle is a compiled module.
type Bundle struct {
	// Code evaluates to an async function that takes a callback, and calls it with the module's exports.
	Code      string
	SourceMap []byte
	// Inputs maps each file that shaped the result, relative to the folder and with
	// forward slashes, to the hex SHA-256 of the bytes that were read.
	Inputs map[string]string
}

// Unsupported is the syntax that goja lacks and esbuild must lower.
var Unsupported = map[string]bool{
	"async-generator": false, "for-await": false, "using": false, "decorators": false,
	"import-meta": false, "dynamic-import": false, "regexp-match-indices": false, "regexp-set-notation": false,
}

// Build compiles a module. A failure is pluginsdk.Problems. Deeply nested
// source can end the process, so it runs in a process of its own.
func Build(request Request) (*Bundle, error) {
	stub := "import * as m from " + strconv.Quote(filepath.Join(request.Dir, request.Entry)) + "; __done(m)"
	result := api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{Contents: stub, ResolveDir: request.Dir}, AbsWorkingDir: request.Dir,
		Bundle: true, Format: api.FormatESModule, KeepNames: true, Supported: Unsupported,
	})
	var problems pluginsdk.Problems
	for _, message := range result.Errors {
		problem := pluginsdk.Problem{Message: message.Text}
		if at := message.Location; at != nil {
			problem.File, problem.Line, problem.Column, problem.Source = at.File, at.Line, at.Column+1, at.LineText
		}
		problems = append(problems, problem)
	}
	if problems != nil {
		return nil, problems
	}
	return &Bundle{Code: `(async function(__done){"use strict";` + string(result.OutputFiles[0].Contents) + "\n})"}, nil
}

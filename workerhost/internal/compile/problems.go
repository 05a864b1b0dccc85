package compile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/compile/resolve"
)

const (
	maxProblems = 20
	// maxSourceLine keeps a minified file's one line out of messages.
	maxSourceLine = 400

	copyAdvice = "copy it into the folder, or bundle the plugin"

	nodeBuiltIns = "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel " +
		"dns domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring " +
		"readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib"
)

func entryAdvice(err error) string {
	switch {
	case errors.Is(err, resolve.ErrOutside):
		return "replace the symbolic link with the file itself"
	case errors.Is(err, resolve.ErrTooLarge):
		return "minify it, or leave out libraries that it does not need"
	}
	return `check "entry" in plugin.json, and build the plugin if it has a build step`
}

// importProblem explains why an import failed.
func importProblem(specifier string, err error) pluginsdk.Problem {
	if problems, ok := errors.AsType[pluginsdk.Problems](err); ok {
		return problems[0]
	}
	reason, advice := err.Error(), ""
	name, _ := resolve.SplitPackage(specifier)
	builtIn, prefixed := strings.CutPrefix(name, "node:")
	switch {
	case errors.Is(err, resolve.ErrOutside):
		advice = copyAdvice
	case errors.Is(err, resolve.ErrNotFound):
		advice = "check the path's spelling and case"
	case !errors.Is(err, resolve.ErrNoPackage):
	case prefixed || slices.Contains(strings.Fields(nodeBuiltIns), name):
		reason, advice = "Node's built-in modules are not available to plugins", builtInAdvice(builtIn)
	case name == "bun" || strings.HasPrefix(name, "bun:"):
		reason, advice = "Bun's built-in modules are not available to plugins", "use standard JavaScript, or a package that runs in browsers"
	case strings.Contains(name, ":"):
		reason, advice = "plugins cannot import from URLs", copyAdvice
	default:
		advice = fmt.Sprintf(`run "npm install %s" there, or bundle the plugin`, name)
	}
	return pluginsdk.Problem{Message: fmt.Sprintf("cannot import %q: %s", specifier, reason), Suggestion: advice}
}

func builtInAdvice(module string) string {
	switch module {
	case "buffer":
		return "use the global Buffer"
	case "crypto":
		return "use the global crypto, or a package such as @noble/hashes"
	case "url", "querystring":
		return "use the globals URL and URLSearchParams"
	case "timers":
		return "use the global setTimeout"
	case "perf_hooks":
		return "use the global performance"
	case "fs":
		return "a plugin has no file access: import data as JSON or text, or take it as an argument"
	case "child_process", "dgram", "dns", "http", "http2", "https", "net", "tls":
		return "a plugin has no network or processes: write an add-on for that"
	}
	return "use a package that runs in browsers, or bundle the plugin for the browser"
}

func asProblems(err error) pluginsdk.Problems {
	if problems, ok := errors.AsType[pluginsdk.Problems](err); ok {
		return problems
	}
	return pluginsdk.Problems{{Message: err.Error()}}
}

// failure passes a problem through esbuild, which adds where the import is.
func failure(problem pluginsdk.Problem) []api.Message {
	return []api.Message{{Text: problem.Message, Detail: problem}}
}

func (s *sources) problems(messages []api.Message) (problems pluginsdk.Problems) {
	for _, message := range messages {
		problem, ours := message.Detail.(pluginsdk.Problem)
		if !ours {
			problem.Message = message.Text
		}
		if at := message.Location; at != nil && problem.File == "" {
			problem.File = s.entry
			if strings.HasPrefix(at.LineText, mapComment) { // the end of the file, after a line of ours
				at = &api.Location{File: at.File, Line: at.Line - 1}
			}
			if at.File != stubName {
				problem.File, problem.Line = at.File, at.Line
				problem.Column = utf8.RuneCountInString(at.LineText[:min(at.Column, len(at.LineText))]) + 1
				if len(at.LineText) <= maxSourceLine {
					problem.Source = at.LineText
				}
			}
			if !ours {
				problem.Suggestion = suggestion(message)
			}
		}
		if !slices.Contains(problems, problem) {
			problems = append(problems, problem)
		}
		if len(problems) == maxProblems {
			break
		}
	}
	return problems
}

func suggestion(message api.Message) string {
	if message.Location.Suggestion != "" {
		return fmt.Sprintf("try %q", message.Location.Suggestion)
	}
	return ""
}

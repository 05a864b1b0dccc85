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
	"github.com/pluginhost/pluginhost/workerhost/internal/js/node/builtin"
)

const (
	maxProblems = 20
	// maxSourceLine keeps a minified file's one line out of messages.
	maxSourceLine = 400

	copyAdvice = "copy it into the folder, or bundle the plugin"
	nodeAdvice = `set "platform": "node" in plugin.json`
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
	_, isBuiltIn := builtin.Find(specifier)
	switch {
	case errors.Is(err, resolve.ErrOutside):
		advice = copyAdvice
	case errors.Is(err, resolve.ErrNotFound):
		advice = "check the path's spelling and case"
	case !errors.Is(err, resolve.ErrNoPackage):
	case isBuiltIn:
		reason, advice = "this module of Node's is only on the Node platform", nodeAdvice
	case strings.HasPrefix(name, "node:"):
		reason, advice = "Node has no such module", "check its spelling"
	case name == "bun" || strings.HasPrefix(name, "bun:"):
		reason, advice = "Bun's built-in modules are not available to plugins", "use standard JavaScript, or Node's modules"
	case strings.Contains(name, ":"):
		reason, advice = "plugins cannot import from URLs", copyAdvice
	default:
		advice = fmt.Sprintf(`run "npm install %s" there, or bundle the plugin`, name)
	}
	return pluginsdk.Problem{Message: fmt.Sprintf("cannot import %q: %s", specifier, reason), Suggestion: advice}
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
			if strings.HasPrefix(at.LineText, placeLine) { // the end of the file, which a line of ours follows
				at, problem.Message = &api.Location{File: at.File, Line: at.Line - 1}, "Unexpected end of file"
			}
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

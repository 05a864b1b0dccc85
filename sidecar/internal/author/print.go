package author

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// sourceWindow is how many characters of a source line are shown on each side of a problem.
const sourceWindow = 100

func (p *Project) say(format string, arguments ...any) {
	fmt.Fprintln(p.Out, plaintext.Line(fmt.Sprintf(format, arguments...)))
}

// Print writes a report as a compiler would, with paths that an editor can follow.
func (p *Project) Print(report *Report) {
	for _, problem := range report.Problems {
		p.printProblem("", "error: ", problem)
	}
	for _, warning := range report.Warnings {
		p.printProblem("", "warning: ", warning)
	}
	name := cmp.Or(strings.TrimSpace(report.manifest.ID+" "+report.manifest.Version), p.Dir)
	switch {
	case len(report.Problems) > 0:
		p.say("FAIL  %s: %s, %s", name, count(len(report.Problems), "error"), count(len(report.Warnings), "warning"))
	case len(report.Warnings) > 0:
		p.say("ok    %s: no errors, %s", name, count(len(report.Warnings), "warning"))
	default:
		p.say("ok    %s: no problems", name)
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (p *Project) printProblem(indent, severity string, problem pluginsdk.Problem) {
	place := filepath.Join(p.Dir, problem.File)
	if problem.Line > 0 {
		place += fmt.Sprintf(":%d:%d", problem.Line, max(problem.Column, 1))
	}
	p.say("%s%s: %s%s", indent, place, severity, pluginsdk.Problem{Field: problem.Field, Message: problem.Message})
	if problem.Source != "" {
		source := []rune(strings.ReplaceAll(problem.Source, "\t", " "))
		at := min(max(problem.Column-1, 0), len(source))
		before, after := string(source[max(at-sourceWindow, 0):at]), string(source[at:min(at+sourceWindow, len(source))])
		p.say("%s%5d | %s%s", indent, problem.Line, before, after)
		p.say("%s      | %*s^", indent, len([]rune(plaintext.Line(before))), "")
	}
	if problem.Suggestion != "" {
		p.say("%s      = %s", indent, problem.Suggestion)
	}
}

// addSources fills in the source lines that are missing. A worker may have named
// the file, so it is read only if it is inside the plugin's folder.
func (p *Project) addSources(problems pluginsdk.Problems) {
	for i, problem := range problems {
		if problem.Source != "" || problem.Line <= 0 {
			continue
		}
		root, rootErr := filepath.EvalSymlinks(p.Dir)
		file, fileErr := filepath.EvalSymlinks(filepath.Join(p.Dir, problem.File))
		if inside, err := filepath.Rel(root, file); cmp.Or(rootErr, fileErr, err) != nil || !filepath.IsLocal(inside) {
			continue
		}
		data, _ := jsonfile.ReadFile(file, pluginsdk.MaxManifestSize)
		if lines := bytes.SplitN(jsonfile.UTF8(data), []byte("\n"), problem.Line+1); len(lines) >= problem.Line {
			problems[i].Source = strings.TrimSuffix(string(lines[problem.Line-1]), "\r")
		}
	}
}

func (p *Project) isMissing(file string) bool {
	_, err := os.Lstat(filepath.Join(p.Dir, file))
	return errors.Is(err, fs.ErrNotExist)
}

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

func (b *Bench) say(format string, arguments ...any) {
	fmt.Fprintln(b.Out, plaintext.Line(fmt.Sprintf(format, arguments...)))
}

// Print writes a report as a compiler would, with paths that an editor can follow.
func (b *Bench) Print(report *Report) {
	for _, problem := range report.Problems {
		b.printProblem("", "error: ", problem)
	}
	for _, warning := range report.Warnings {
		b.printProblem("", "warning: ", warning)
	}
	name := cmp.Or(strings.TrimSpace(report.manifest.ID+" "+report.manifest.Version), b.Dir)
	switch {
	case len(report.Problems) > 0:
		b.say("FAIL  %s: %s, %s", name, count(len(report.Problems), "error"), count(len(report.Warnings), "warning"))
	case len(report.Warnings) > 0:
		b.say("ok    %s: no errors, %s", name, count(len(report.Warnings), "warning"))
	default:
		b.say("ok    %s: no problems", name)
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (b *Bench) printProblem(indent, severity string, p pluginsdk.Problem) {
	place := filepath.Join(b.Dir, p.File)
	if p.Line > 0 {
		place += fmt.Sprintf(":%d:%d", p.Line, max(p.Column, 1))
	}
	b.say("%s%s: %s%s", indent, place, severity, pluginsdk.Problem{Field: p.Field, Message: p.Message})
	if p.Source != "" {
		source := []rune(strings.ReplaceAll(p.Source, "\t", " "))
		at := min(max(p.Column-1, 0), len(source))
		before, after := string(source[max(at-sourceWindow, 0):at]), string(source[at:min(at+sourceWindow, len(source))])
		b.say("%s%5d | %s%s", indent, p.Line, before, after)
		b.say("%s      | %*s^", indent, len([]rune(plaintext.Line(before))), "")
	}
	if p.Suggestion != "" {
		b.say("%s      = %s", indent, p.Suggestion)
	}
}

// addSources fills in the source lines that are missing. A worker may have named
// the file, so it is read only if it is inside the plugin's folder.
func (b *Bench) addSources(problems pluginsdk.Problems) {
	for i, problem := range problems {
		if problem.Source != "" || problem.Line <= 0 {
			continue
		}
		root, rootErr := filepath.EvalSymlinks(b.Dir)
		file, fileErr := filepath.EvalSymlinks(filepath.Join(b.Dir, problem.File))
		if inside, err := filepath.Rel(root, file); cmp.Or(rootErr, fileErr, err) != nil || !filepath.IsLocal(inside) {
			continue
		}
		data, _ := jsonfile.ReadFile(file, pluginsdk.MaxManifestSize)
		if lines := bytes.SplitN(jsonfile.UTF8(data), []byte("\n"), problem.Line+1); len(lines) >= problem.Line {
			problems[i].Source = strings.TrimSuffix(string(lines[problem.Line-1]), "\r")
		}
	}
}

func (b *Bench) isMissing(file string) bool {
	_, err := os.Lstat(filepath.Join(b.Dir, file))
	return errors.Is(err, fs.ErrNotExist)
}

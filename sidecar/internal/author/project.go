package author

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"strings"
	"time"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/internal/watch"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Project works on the plugin in one folder. It is not safe for concurrent use.
type Project struct {
	Dir string
	// Out takes the reports, and Logger what the plugin and its tests log. Both are required.
	Out    io.Writer
	Logger *slog.Logger
	// Config, if set, gives ctx.config.
	Config        func(pluginID string) (json.RawMessage, error)
	Limits        workerhost.Limits
	WorkerCommand []string
	// Manager, if set, gives the plugin its own limits, and Dev and Run the real grant. Listener is where Dev's tools are served, which they must not reach.
	Manager  *extensions.Manager
	Listener net.Addr

	// watcher is set by Dev.
	watcher *watch.Watcher
}

// limitsOf puts a plugin's own limits before the project's.
func (p *Project) limitsOf(id string) (workerhost.Limits, error) {
	if p.Manager == nil {
		return p.Limits, nil
	}
	p.watcher.Poll(p.Dir, p.Manager.SettingsFile(id))
	own, err := p.Manager.PluginLimits(id)
	return workerhost.Limits(own).Or(p.Limits), err
}

// walk visits the author's own files and folders: not the hidden ones, nor what is inside node_modules.
func (p *Project) walk(visit func(name string, isDir bool)) error {
	return fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if !hidden {
			visit(name, entry.IsDir())
		}
		if entry.IsDir() && (hidden || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		return nil
	})
}

// problemsOf places an error in the author's files, and in file if it names none.
func problemsOf(err error, file string) pluginsdk.Problems {
	if problems, ok := errors.AsType[pluginsdk.Problems](err); ok {
		return problems
	}
	problem := pluginsdk.Problem{File: file, Message: err.Error()}
	if thrown, ok := errors.AsType[*workerhost.ThrownError](err); ok {
		problem.File, problem.Line, problem.Column = cmp.Or(thrown.File, file), thrown.Line, thrown.Column
		if thrown.Name != "" && thrown.Name != "Error" && thrown.Name != "AssertionError" {
			problem.Message = strings.TrimSuffix(problem.Message, thrown.Error()) + thrown.Name + ": " + thrown.Error()
		}
	}
	return pluginsdk.Problems{problem}
}

func since(began time.Time) time.Duration { return time.Since(began).Round(time.Millisecond) }

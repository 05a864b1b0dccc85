package author

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/boltstore"
)

// Bench works on the plugin in one folder. The plugin gets all that its manifest
// asks for, over an empty drawing and empty storage that are thrown away.
type Bench struct {
	Dir string
	// Out takes the reports, and Logger what the plugin and its tests log. Both are required.
	Out    io.Writer
	Logger *slog.Logger
	// Config, if set, gives ctx.config.
	Config        func(pluginID string) (json.RawMessage, error)
	Limits        workerhost.Limits
	WorkerCommand []string

	// compiled holds the names of the files that the plugin's code has come from.
	compiled sync.Map
}

// scratchHost is a host that leaves nothing behind.
type scratchHost struct {
	*workerhost.Host
	storageDir string
}

func (b *Bench) newHost(logName string, limits workerhost.Limits, withStorage bool) (h *scratchHost, err error) {
	h = &scratchHost{}
	config := workerhost.Config{
		Limits: limits, WorkerCommand: b.WorkerCommand,
		Drawing: pluginsdk.EmptyDrawing("drawing", "Untitled"), Toolpaths: &pluginsdk.Program{},
		OnEvent: func(event workerhost.Event) {
			if event.Kind == workerhost.EventLogged {
				extensions.LogTo(b.Logger, logName, event.Entry)
			} else {
				b.Logger.Warn(logName + ": " + event.Err.Error())
			}
		},
	}
	if withStorage {
		if h.storageDir, err = os.MkdirTemp("", "sidecar-storage"); err != nil {
			return nil, err
		}
		config.Storage = boltstore.New(h.storageDir)
	}
	h.Host, err = workerhost.New(config)
	return h, err
}

// close waits for calls and cleanups until ctx ends. It is safe on nil.
func (h *scratchHost) close(ctx context.Context) {
	if h != nil {
		h.Close(ctx)
		_ = os.RemoveAll(h.storageDir)
	}
}

// install loads the plugin in a host of its own, which the caller closes even after an error.
func (b *Bench) install(ctx context.Context, manifest *pluginsdk.Manifest, onDemand bool) (*scratchHost, *workerhost.Plugin, error) {
	options := workerhost.Options{Manifest: manifest, Grant: manifest.Capabilities, OnDemand: onDemand, Verify: b.noteInputs}
	var err error
	if b.Config != nil {
		if options.Config, err = b.Config(manifest.ID); err != nil {
			return nil, nil, err
		}
	}
	host, err := b.newHost(manifest.ID, b.Limits, pluginsdk.HasCapability(manifest.Capabilities, pluginsdk.CapStorage))
	if err != nil {
		return nil, nil, err
	}
	plugin, err := host.Install(ctx, b.Dir, options)
	return host, plugin, err
}

func (b *Bench) noteInputs(inputs map[string]string) error {
	for name := range inputs {
		b.compiled.Store(filepath.Join(b.Dir, name), true)
	}
	return nil
}

// walk visits the author's own files and folders: not the hidden ones, nor what is inside node_modules.
func (b *Bench) walk(visit func(name string, isDir bool)) error {
	return fs.WalkDir(os.DirFS(b.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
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

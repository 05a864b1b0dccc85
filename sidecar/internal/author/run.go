package author

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Kind is the sort of contribution to run.
type Kind string

// The kinds.
const (
	Command       Kind = "command"
	PostProcessor Kind = "post"
	Operation     Kind = "operation"
	Panel         Kind = "panel"
)

const maxFileSize = 64 << 20

// ErrBadJob is a job that was refused before any of the plugin's code ran.
var ErrBadJob = errors.New("cannot run")

// Job describes one run.
type Job struct {
	Kind Kind
	ID   string
	// Input is a command's argument, a post-processor's options, or an operation's params or whole input.
	Input []byte
	// OutFile takes the drawing, if the run succeeds.
	DrawingFile, ProgramFile, OutFile string
	// Grant is all that the manifest asks for when it is nil.
	Grant []pluginsdk.Capability
	// Storage is empty, and thrown away, when it is nil.
	Storage workerhost.Storage
}

type jobRun struct {
	Job
	drawing *pluginsdk.Drawing
	program *pluginsdk.Program
	plugin  *workerhost.Plugin
}

// Run installs and enables the plugin, runs the job and disables it. The result is JSON, or a post-processor's text.
func (p *Project) Run(ctx context.Context, job Job) ([]byte, error) {
	r := jobRun{Job: job, drawing: pluginsdk.EmptyDrawing("drawing", "Untitled"), program: &pluginsdk.Program{}}
	call, err := r.prepare()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadJob, err)
	}
	manifest, err := pluginsdk.ReadManifest(p.Dir)
	if err != nil {
		return nil, err
	}
	options := workerhost.Options{Manifest: manifest, Grant: job.Grant}
	if p.Manager != nil {
		// A job is no tool call, so it can use only the origins' text. Without a grant, stand-ins do for that.
		options.Access, _ = p.Manager.Lend(p.Dir, manifest).Access()
	}
	lent := workerhost.Config{Drawing: r.drawing, Toolpaths: r.program, Storage: job.Storage}
	host, plugin, err := p.install(ctx, lent, options)
	defer host.close(ctx)
	if errors.Is(err, workerhost.ErrCapabilityDenied) {
		return nil, fmt.Errorf("%w: %w", ErrBadJob, err)
	}
	if err != nil {
		return nil, err
	}
	r.plugin = plugin
	if err := plugin.Enable(ctx); err != nil {
		return nil, err
	}
	result, err := call(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.plugin.Disable(ctx); err != nil {
		return nil, err
	}
	return result, r.saveDrawing(ctx)
}

// prepare reads the job's files, and chooses the call.
func (r *jobRun) prepare() (call func(context.Context) (json.RawMessage, error), err error) {
	if err := cmp.Or(parseFile(r.DrawingFile, pluginsdk.ParseDrawing, &r.drawing), parseFile(r.ProgramFile, pluginsdk.ParseProgram, &r.program)); err != nil {
		return nil, err
	}
	switch r.Kind {
	case Command:
		return func(ctx context.Context) (json.RawMessage, error) { return r.plugin.RunCommand(ctx, r.ID, r.Input) }, nil
	case Panel:
		return func(ctx context.Context) (json.RawMessage, error) { return r.plugin.Panel(ctx, r.ID) }, nil
	case Operation:
		return r.operate, nil
	case PostProcessor:
		if r.ProgramFile == "" {
			return nil, errors.New("a post-processor needs a program: give its file with --program")
		}
		return func(ctx context.Context) (json.RawMessage, error) {
			code, err := r.plugin.RunPostProcessor(ctx, r.ID, r.program.JSON(), r.Input)
			return []byte(code), err
		}, nil
	}
	return nil, fmt.Errorf("%q is not command, post, operation or panel", r.Kind)
}

func parseFile[T any](path string, parse func([]byte) (*T, error), into **T) error {
	if path == "" {
		return nil
	}
	data, err := jsonfile.ReadFile(path, maxFileSize)
	if err != nil {
		return err
	}
	if *into, err = parse(data); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (r *jobRun) operate(ctx context.Context) (json.RawMessage, error) {
	var input workerhost.OperationInput
	if jsonfile.Decode(r.Input, &input) != nil || input.Params == nil && input.Geometry == nil && input.Tool == nil && input.Stock == nil {
		input = workerhost.OperationInput{Params: r.Input}
	}
	if input.Geometry == nil {
		var drawing struct {
			Entities json.RawMessage `json:"entities"`
		}
		current, err := r.drawing.Read(ctx)
		if err = cmp.Or(err, json.Unmarshal(current, &drawing)); err != nil {
			return nil, err
		}
		input.Geometry = drawing.Entities
	}
	// A schema that is not JSON belongs to a library, with which the operation checks its own params.
	declared, err := r.plugin.OperationSchema(ctx, r.ID)
	if err != nil && !errors.Is(err, workerhost.ErrBadValue) {
		return nil, err
	}
	if input.Params, err = schema.ForWorker(declared).PrepareContext(ctx, input.Params); err != nil {
		return nil, err
	}
	return r.plugin.RunOperation(ctx, r.ID, input)
}

func (r *jobRun) saveDrawing(ctx context.Context) error {
	if r.OutFile == "" {
		return nil
	}
	current, err := r.drawing.Read(ctx)
	text := jsontext.Value(current)
	if err = cmp.Or(err, text.Indent(jsontext.WithIndent("  "))); err != nil {
		return err
	}
	return jsonfile.WriteFile(r.OutFile, append(text, '\n'), 0o644)
}

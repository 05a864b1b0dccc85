package workerhost

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/inventory"
	"github.com/pluginhost/pluginhost/workerhost/internal/session"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// Options say how a plugin is installed.
type Options struct {
	// Grant is the subset of the manifest's capabilities that the plugin gets. The default is none.
	Grant []pluginsdk.Capability
	// Access binds the names in the manifest's access block. The default grants none of them.
	Access Access
	// Config is a JSON object, and becomes ctx.config. The default is {}.
	Config json.RawMessage
	// OnDemand is for plugins that may never be called: Enable starts no worker,
	// the first call does, and an activate that fails is only a warning.
	OnDemand bool
	// Limits are this plugin's own. A zero field takes the host's.
	Limits Limits
	// Manifest stands in for the folder's plugin.json, for a caller that has read it already.
	Manifest *pluginsdk.Manifest
	// Inspect fills in Plugin.Inspection. The plugin is then loaded anew, whatever the cache holds.
	Inspect bool
	// Verify may refuse the plugin before any of its code runs. It gets the hex
	// SHA-256 of each file that was compiled, by its path in the folder. For a plugin
	// that can use Node's fs, it is called again with each file that fs can read.
	Verify func(inputs map[string]string) error
	// Accept may refuse a new version that has loaded, before it is cached or
	// replaces the old one. It may look at the version, and must not call it.
	Accept func(*Plugin) error
}

// snapshot is a plugin's compiled code, and what running it showed. It never
// changes once it is installed, and workers start from it alone.
type snapshot struct {
	Inputs map[string]string
	// Files are what its fs can read. They are nil if it has no way to fs.
	Files *inventory.Inventory
	// Code is the hash of the program, and of Files.
	Code       string
	Loaded     wire.Loaded
	Warning    string
	StaleTools []string
	// skipActivate is set when activate hangs or kills its worker.
	skipActivate bool
	readsFiles   bool
	program      []byte
	inspection   Inspection
}

// Install compiles the plugin in a folder and proves that it loads. A fault in
// its files is pluginsdk.Problems. It blocks for up to twice the load timeout.
//
// Installing an id again replaces its code, grants and config, and keeps its
// state; if that fails, the old version stays. If nothing changed, the same
// Plugin comes back.
func (h *Host) Install(ctx context.Context, dir string, options Options) (*Plugin, error) {
	p, err := h.newPlugin(dir, options)
	if err != nil {
		return nil, err
	}
	grant, err := p.prepareGrant(options.Access)
	if err != nil {
		return nil, err
	}
	began, recipe := time.Now(), p.recipe()
	cached, lastFiles := h.cache.load(p.manifest.ID, p.dir, recipe)
	if !options.Inspect {
		p.snapshot = p.ifFilesAreSame(ctx, cached)
	}
	proven := p.snapshot != nil
	if !proven {
		if p.snapshot, err = p.compile(ctx); err != nil {
			return nil, err
		}
		if err := p.withFiles(ctx, p.snapshot, lastFiles); err != nil {
			return nil, err
		}
	}
	if err := p.snapshot.verify(options.Verify); err != nil {
		return nil, err
	}
	p.digest = hashOf([]byte(recipe), []byte(p.snapshot.Code))
	if current := p.record.current.Load(); current != nil && !options.Inspect && current.digest == p.digest && current.dir == p.dir && current.limits == p.limits && maps.Equal(current.snapshot.Inputs, p.snapshot.Inputs) {
		grant()
		return current, nil
	}
	if !proven {
		if err := p.prove(ctx, options.Inspect); err != nil {
			return nil, err
		}
	}
	if options.Accept != nil {
		if err := options.Accept(p); err != nil {
			h.endSpare(p)
			return nil, err
		}
	}
	if !proven && !p.snapshot.skipActivate {
		h.cache.store(p.manifest.ID, p.dir, recipe, p.snapshot, began)
	}
	p.record.changing.Lock()
	defer p.record.changing.Unlock()
	grant()
	if err := p.takeOver(ctx); err != nil {
		return nil, err
	}
	return p, nil
}

// Inputs lists the files that the plugin's code came from, by their paths in its folder.
func (p *Plugin) Inputs() []string { return slices.Sorted(maps.Keys(p.snapshot.Inputs)) }

// Compile reports whether the plugin in a folder compiles, and runs none of its code.
// A fault in its files is pluginsdk.Problems.
func (h *Host) Compile(ctx context.Context, dir string) error {
	return h.CompileWithin(ctx, dir, Limits{})
}

// CompileWithin is Compile for a plugin with limits of its own.
func (h *Host) CompileWithin(ctx context.Context, dir string, limits Limits) error {
	p, err := h.locate(dir, nil)
	if err == nil {
		p.limits = limits.Or(h.limits)
		_, err = p.compile(ctx)
	}
	return err
}

// locate returns a Plugin that has only its folder and manifest, which it reads unless one is given.
func (h *Host) locate(dir string, manifest *pluginsdk.Manifest) (p *Plugin, err error) {
	p = &Plugin{host: h, manifest: manifest, limits: h.limits}
	if p.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if p.dir, err = filepath.EvalSymlinks(p.dir); err != nil {
		return nil, err
	}
	if p.manifest == nil {
		p.manifest, err = pluginsdk.ReadManifest(p.dir)
	}
	return p, err
}

func (h *Host) newPlugin(dir string, options Options) (p *Plugin, err error) {
	if p, err = h.locate(dir, options.Manifest); err != nil {
		return nil, err
	}
	p.limits = options.Limits.Or(h.limits)
	p.onDemand, p.granted = options.OnDemand, pluginsdk.EffectiveCapabilities(options.Grant)
	if p.config, err = compactConfig(options.Config); err != nil {
		return nil, err
	}
	if unasked := pluginsdk.MissingCapabilities(p.granted, p.manifest.Capabilities); len(unasked) > 0 {
		return nil, errorOf(ErrCapabilityDenied, "%s cannot be granted %q: its manifest does not ask for that", p.manifest.ID, unasked[0])
	}
	for _, capability := range p.granted {
		if part := h.config.missingPart(capability); part != "" {
			return nil, errorOf(ErrCapabilityDenied, "%s cannot be granted %q: the host's Config has no %s", p.manifest.ID, capability, part)
		}
	}
	p.record = h.recordFor(p.manifest.ID)
	return p, nil
}

func compactConfig(config json.RawMessage) (jsontext.Value, error) {
	value := jsontext.Value(slices.Clone(config))
	if len(value) == 0 {
		return jsontext.Value("{}"), nil
	}
	if value.Format() != nil || value.Kind() != '{' {
		return nil, errorOf(ErrBadValue, "a plugin's config must be a JSON object")
	}
	return value, checkValue("the config", value)
}

// recipe is a hash of all that shapes a plugin besides its code.
func (p *Plugin) recipe() string {
	return hashOf(wire.Encode([]any{p.manifest, p.granted, p.origins, p.config, p.onDemand, p.limits.MemoryMB, int64(p.limits.LoadTimeout), int64(p.limits.CallTimeout)}))
}

// compile runs the compiler in a process that can read the plugin's folder and nothing else.
func (p *Plugin) compile(ctx context.Context) (*snapshot, error) {
	manifest := p.manifest
	s, err := p.host.startSession(wire.Setup{PluginID: manifest.ID, CompileDir: p.dir, Platform: manifest.Platform}, p.limits, mute{})
	if err != nil {
		return nil, err
	}
	defer s.Kill(session.ErrStopped)
	answer, err := callOnce(ctx, s, 1, wire.Call{Op: wire.OpCompile, Name: manifest.Entry, Timeout: p.limits.LoadTimeout})
	if err != nil {
		return nil, loadProblem(ctx, manifest, "compiling", err)
	}
	var compiled wire.Compiled
	header, program, err := wire.Cut(answer)
	if cmp.Or(err, wire.Decode(header, &compiled)) != nil || slices.ContainsFunc(slices.Collect(maps.Keys(compiled.Inputs)), isOutside) {
		return nil, session.ErrProtocol
	}
	if len(compiled.Problems) > 0 {
		return nil, compiled.Problems
	}
	return &snapshot{Inputs: compiled.Inputs, Code: hashOf(program), program: program, readsFiles: compiled.ReadsFiles}, nil
}

func isOutside(name string) bool { return !filepath.IsLocal(name) }

// loadProblem turns a failure of compiling or loading into Problems that keep its kind.
func loadProblem(ctx context.Context, manifest *pluginsdk.Manifest, stage string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	problem := pluginsdk.Problem{File: manifest.Entry, Message: stage + " failed: " + err.Error()}
	if errors.Is(err, ErrTimeout) {
		problem.Suggestion = "do less at the top level, or raise --load-timeout"
	}
	if errors.Is(err, ErrMemory) {
		problem.Suggestion = "make the bundle smaller, or raise --memory-limit"
	}
	if thrown, ok := errors.AsType[*ThrownError](err); ok {
		problem.File, problem.Line, problem.Column = cmp.Or(thrown.File, manifest.Entry), thrown.Line, thrown.Column
		problem.Message = cmp.Or(thrown.Name, "uncaught exception") + ": " + thrown.Message
	}
	return &loadError{Problems: pluginsdk.Problems{problem}, cause: err}
}

type loadError struct {
	pluginsdk.Problems
	cause error
}

func (e *loadError) Unwrap() []error { return []error{e.Problems, e.cause} }

// mute is the peer of a compile process, which has nothing to say or ask.
type mute struct{}

func (mute) Logged(*session.Call, wire.Log) {}
func (mute) Exited(error)                   {}
func (mute) Requested(context.Context, *session.Call, wire.Request) (wire.Reply, *wire.Failure) {
	return wire.Reply{}, refusalOf(ErrCapabilityDenied)
}

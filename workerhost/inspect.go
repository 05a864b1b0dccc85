package workerhost

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// Inspection is what a plugin's code shows to the tools of its author. All of it is the plugin's own word.
type Inspection struct {
	// Definitions are the tools that were made with defineTool, in the order of aiTools.
	Definitions []Definition
	// Functions are all the keys of aiTools that can be called.
	Functions []string
	// MissingGlobals warn of the globals that the code uses and will not have.
	MissingGlobals pluginsdk.Problems
}

// Definition is one tool as its code describes it.
type Definition struct {
	Key string
	// Declaration has the tool's description, kind, parameters and output, as a manifest would. Without it, Error says why.
	Declaration json.RawMessage
	Error       string
}

// Inspection is empty unless the plugin was installed with Options.Inspect.
func (p *Plugin) Inspection() Inspection { return p.snapshot.inspection }

// StaleTools are the keys of aiTools that defineTool made, and that the manifest lacks or declares otherwise.
// Only an OnDemand plugin has any.
func (p *Plugin) StaleTools() []string { return slices.Clone(p.snapshot.StaleTools) }

// findStaleTools leaves the worker unfit for calls: the functions behind defaults have run, and under a false clock.
func (w *runner) findStaleTools(ctx context.Context) {
	p := w.plugin
	found, _ := w.askToInspect(ctx, nil) // a definition that hangs is for "plugin check" to report
	for _, definition := range found.Definitions {
		var defined pluginsdk.AITool
		if json.Unmarshal(definition.Declaration, &defined) != nil {
			continue
		}
		isDeclared := slices.ContainsFunc(p.manifest.Contributes.AITools, func(tool pluginsdk.AITool) bool {
			return tool.Entry == definition.Key && tool.Description == defined.Description && tool.Kind == defined.Kind &&
				jsonfile.Same(tool.Parameters, defined.Parameters) && jsonfile.Same(tool.Output, defined.Output)
		})
		if !isDeclared {
			p.snapshot.StaleTools = append(p.snapshot.StaleTools, definition.Key)
		}
	}
}

// askToInspect takes a worker that has loaded the plugin.
func (w *runner) askToInspect(ctx context.Context, program []byte) (found wire.Inspected, err error) {
	p := w.plugin
	answer, err := callOnce(ctx, w.session, p.record.nextCallID(), wire.Call{Op: wire.OpInspect, Arguments: program, Timeout: p.limits.LoadTimeout})
	if err == nil {
		err = wire.Decode(answer, &found)
	}
	return found, err
}

func (w *runner) inspect(ctx context.Context) error {
	p := w.plugin
	found, err := w.askToInspect(ctx, p.snapshot.program)
	if err != nil {
		return err
	}
	inspection := Inspection{Functions: p.snapshot.Loaded.Exports.Tools, MissingGlobals: found.MissingGlobals}
	for _, definition := range found.Definitions {
		inspection.Definitions = append(inspection.Definitions, Definition{definition.Key, json.RawMessage(definition.Declaration), definition.Error})
	}
	p.snapshot.inspection = inspection
	return nil
}

// Profile says where the time of one AI tool call went.
type Profile struct {
	Duration time.Duration
	// Samples counts the looks at the plugin's code. There are about 100 in a second in which it runs.
	Samples int
	// Functions are the 20 costliest, by Self.
	Functions []FunctionTime
}

// FunctionTime is one function's part of a Profile. Its texts are the plugin's own.
type FunctionTime struct {
	Name string
	// File and Line are where it spent the most.
	File string
	Line int
	// Self is the share of the samples, from 0 to 1, in its own code and the built-ins that it called. Total adds the functions below it.
	Self, Total float64
}

func (h *Host) profiled(sent *wire.Profile) {
	if h.config.OnProfile == nil {
		return
	}
	profile := Profile{Duration: time.Duration(sent.Micros) * time.Microsecond, Samples: sent.Samples}
	for _, function := range sent.Functions {
		profile.Functions = append(profile.Functions, FunctionTime(function))
	}
	h.config.OnProfile(profile)
}

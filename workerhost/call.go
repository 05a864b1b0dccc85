package workerhost

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// CallTool runs an AI tool of the manifest and returns its result as JSON. It
// does not check arguments against the tool's schema; none mean {}.
//
// Like every call, it blocks until the result, the timeout or the end of ctx,
// and starts the worker if there is none. Nothing is ever run twice.
func (p *Plugin) CallTool(ctx context.Context, id string, arguments json.RawMessage) (json.RawMessage, error) {
	admission, err := p.Admit()
	if err != nil {
		return nil, err
	}
	return admission.CallTool(ctx, id, arguments)
}

// CallTool is Plugin.CallTool for a call that was admitted. Use it once.
func (a *Admission) CallTool(ctx context.Context, id string, arguments json.RawMessage) (json.RawMessage, error) {
	defer a.Release()
	p := a.plugin
	if err := p.need(pluginsdk.CapAITool); err != nil {
		return nil, err
	}
	tools := p.manifest.Contributes.AITools
	i := slices.IndexFunc(tools, func(tool pluginsdk.AITool) bool { return tool.ID == id })
	if i < 0 {
		return nil, fmt.Errorf("%w: the manifest of %s has no tool %q", ErrNoSuchTool, p.manifest.ID, id)
	}
	call := job{op: wire.OpTool, timeout: p.limits.ToolTimeout, tool: &tools[i], find: named(tools[i].Entry)}
	return a.run(ctx, call, orElse(arguments, "{}"))
}

// RunCommand runs the handler that the plugin registered for id, or else its
// export commands[id]. A command that returns nothing gives null.
func (p *Plugin) RunCommand(ctx context.Context, id string, arguments json.RawMessage) (json.RawMessage, error) {
	return p.call(ctx, wire.OpCommand, named(id), orElse(arguments, "{}"))
}

// Panel returns the JSON tree of a panel that the plugin declares or has registered.
func (p *Plugin) Panel(ctx context.Context, id string) (json.RawMessage, error) {
	if err := p.need(pluginsdk.CapUIPanel); err != nil {
		return nil, err
	}
	return p.call(ctx, wire.OpPanel, func(w *runner) (string, error) {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.declared("panel", slices.Concat(w.registered.panels, p.manifest.Contributes.Panels), id)(w)
	})
}

// RunPostProcessor turns a program into a machine's code. No options mean {}.
func (p *Plugin) RunPostProcessor(ctx context.Context, id string, program, options json.RawMessage) (string, error) {
	entry := p.declared("post-processor", p.manifest.Contributes.PostProcessors, id)
	result, err := p.call(ctx, wire.OpPostProcess, entry, orElse(program, "null"), orElse(options, "{}"))
	if err != nil {
		return "", err
	}
	var code string
	if result[0] != '"' || json.Unmarshal(result, &code) != nil {
		return "", errorOf(ErrBadValue, "the post-processor %s must return a string", id)
	}
	return code, nil
}

// OperationInput holds the arguments of an operation's generate, each as JSON.
// Params defaults to {}, Geometry to [], and the others to null.
type OperationInput struct {
	Params   json.RawMessage `json:"params"`
	Geometry json.RawMessage `json:"geometry"`
	Tool     json.RawMessage `json:"tool"`
	Stock    json.RawMessage `json:"stock"`
}

// RunOperation generates a toolpath, and refuses one that is malformed.
func (p *Plugin) RunOperation(ctx context.Context, id string, input OperationInput) (json.RawMessage, error) {
	toolpath, err := p.call(ctx, wire.OpOperation, p.declared("operation", p.manifest.Contributes.Operations, id),
		orElse(input.Params, "{}"), orElse(input.Geometry, "[]"), orElse(input.Tool, "null"), orElse(input.Stock, "null"))
	if err != nil {
		return nil, err
	}
	if err := pluginsdk.CheckToolpath(toolpath); err != nil {
		return nil, errorOf(ErrBadValue, "the operation %s must return a toolpath: %v", id, err)
	}
	return toolpath, nil
}

// OperationSchema returns what an operation says about its params, or null.
func (p *Plugin) OperationSchema(ctx context.Context, id string) (json.RawMessage, error) {
	return p.call(ctx, wire.OpOperationSchema, p.declared("operation", p.manifest.Contributes.Operations, id))
}

func (p *Plugin) need(capability pluginsdk.Capability) error {
	if !slices.Contains(p.granted, capability) {
		return denied(p.manifest.ID, capability)
	}
	return nil
}

// target finds the name to call. It runs once the worker is active, and so has registered what it will.
type target func(*runner) (string, error)

func named(name string) target { return func(*runner) (string, error) { return name, nil } }

func (p *Plugin) declared(kind string, exports []pluginsdk.Export, id string) target {
	return func(*runner) (string, error) {
		i := slices.IndexFunc(exports, func(export pluginsdk.Export) bool { return export.ID == id })
		if i < 0 {
			return "", fmt.Errorf("%w: %s has no %s %q", ErrNoSuchExport, p.manifest.ID, kind, id)
		}
		return exports[i].Entry, nil
	}
}

// call runs a contribution that is no AI tool.
func (p *Plugin) call(ctx context.Context, op wire.Op, find target, values ...[]byte) (json.RawMessage, error) {
	admission, err := p.Admit()
	if err != nil {
		return nil, err
	}
	defer admission.Release()
	return admission.run(ctx, job{op: op, timeout: p.limits.CallTimeout, find: find}, values...)
}

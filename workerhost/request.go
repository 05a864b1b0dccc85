package workerhost

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/access"
	"github.com/pluginhost/pluginhost/workerhost/internal/session"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

const (
	maxKeyLength     = 1024
	maxRegistrations = 1000
)

// Requested answers whatever a worker asks of the host.
func (w *runner) Requested(ctx context.Context, call *session.Call, request wire.Request) (wire.Reply, *wire.Failure) {
	if request.Method == wire.LoadMachineCode || request.Method == wire.StoreMachineCode {
		code, err := w.plugin.useMachineCode(call, request)
		return wire.Reply{Data: code}, refusalOf(err)
	}
	if request.Method == wire.OwnFile {
		reply, err := w.plugin.readOwnFile(request)
		return reply, refusalOf(err)
	}
	if strings.HasPrefix(request.Method, wire.AccessPrefix) {
		reply, err := w.useAccess(ctx, call, request)
		return reply, refusalOf(err)
	}
	value, err := w.useContext(ctx, call, request)
	return wire.Reply{Value: value}, refusalOf(err)
}

func methodOf(request wire.Request) (wire.Method, error) {
	i := slices.IndexFunc(wire.Methods, func(method wire.Method) bool { return method.String() == request.Method })
	if i < 0 || len(request.Arguments) != wire.Methods[i].Arity {
		return wire.Method{}, session.ErrProtocol
	}
	return wire.Methods[i], nil
}

// readTool names the read tool whose code makes a request, even if its call has ended.
func (p *Plugin) readTool(call *session.Call, request wire.Request) (id string, found bool) {
	if call != nil {
		return call.Tool, call.ReadOnly
	}
	for _, tool := range p.manifest.Contributes.AITools {
		if tool.Entry == request.ToolEntry && tool.Kind != pluginsdk.Write {
			return tool.ID, true
		}
	}
	return "", false
}

// useContext answers a method of the plugin's ctx. No answer is undefined.
func (w *runner) useContext(ctx context.Context, call *session.Call, request wire.Request) ([]byte, error) {
	method, err := methodOf(request)
	if err != nil {
		return nil, err
	}
	arguments, parts := request.Arguments, &w.plugin.host.config
	if err := w.plugin.need(method.Needs); err != nil {
		return nil, err
	}
	if tool, found := w.plugin.readTool(call, request); found && method.Changes {
		return nil, access.Call{Tool: tool}.AllowChange("use ctx." + method.String())
	}
	// A call or a cleanup that Uninstall did not wait for must not bring the storage back.
	if w.plugin.record.uninstalled.Load() {
		return nil, w.plugin.errUninstalled()
	}
	switch method {
	case wire.ReadDrawing:
		return parts.Drawing.Read(ctx)
	case wire.PatchDrawing:
		return patchDrawing(ctx, parts.Drawing, arguments[0])
	case wire.ListToolpaths:
		return parts.Toolpaths.List(ctx)
	case wire.ReadProgram:
		id, err := text("a toolpath's id", arguments[0])
		if err != nil {
			return nil, err
		}
		return parts.Toolpaths.Program(ctx, id)
	case wire.RegisterCommand, wire.RegisterPanel:
		return nil, w.register(method, arguments[0])
	default:
		return useStorage(ctx, parts.Storage, w.plugin.manifest.ID, method, arguments)
	}
}

func patchDrawing(ctx context.Context, drawing Drawing, argument []byte) ([]byte, error) {
	if err := checkValue("the patch", argument); err != nil {
		return nil, errorOf(pluginsdk.ErrInvalidPatch, "%v", err)
	}
	patch, err := pluginsdk.ParsePatch(argument)
	if err != nil {
		return nil, err
	}
	revision, err := drawing.Patch(ctx, patch)
	return strconv.AppendInt(nil, int64(revision), 10), err
}

func useStorage(ctx context.Context, storage Storage, pluginID string, method wire.Method, arguments []jsontext.Value) ([]byte, error) {
	if method == wire.ListKeys {
		stored, err := storage.Keys(ctx, pluginID)
		keys := make([]string, len(stored))
		for i, key := range stored {
			keys[i] = strings.TrimPrefix(key, pluginsdk.StorageNamespace(pluginID))
		}
		slices.Sort(keys)
		return wire.Encode(keys), err
	}
	key, err := text("a storage key", arguments[0])
	if err != nil {
		return nil, err
	}
	if len(key) > maxKeyLength {
		return nil, errorOf(ErrBadKey, "a storage key may have at most %d bytes", maxKeyLength)
	}
	if key, err = pluginsdk.StorageKey(pluginID, key); err != nil {
		return nil, errorOf(ErrBadKey, "%v", err)
	}
	switch method {
	case wire.GetItem:
		value, found, err := storage.Get(ctx, pluginID, key)
		if !found {
			return nil, err
		}
		return wire.Encode(value), err
	case wire.SetItem:
		value, err := text("a stored value", arguments[1])
		if err != nil {
			return nil, err
		}
		return nil, storage.Set(ctx, pluginID, key, value)
	default:
		return nil, storage.Delete(ctx, pluginID, key)
	}
}

// text refuses a lone surrogate too, which could not come back as it was.
func text(what string, argument jsontext.Value) (value string, err error) {
	if argument.Kind() != '"' {
		return "", errorOf(ErrBadValue, "%s must be a string", what)
	}
	if json.Unmarshal(argument, &value) != nil {
		return "", errorOf(ErrBadValue, "%s must be well-formed Unicode, and this one has a lone surrogate", what)
	}
	return value, nil
}

// registrations are what a worker has added through ctx.ui. They end with it.
type registrations struct {
	commands []pluginsdk.Command
	panels   []pluginsdk.Export
}

func (w *runner) register(method wire.Method, argument jsontext.Value) error {
	w.plugin.mu.Lock()
	defer w.plugin.mu.Unlock()
	known := &w.registered
	if len(known.commands)+len(known.panels) >= maxRegistrations || len(argument) > wire.MaxText {
		return errorOf(ErrBadValue, "%s: a plugin may register %d commands and panels of %d bytes each", method, maxRegistrations, wire.MaxText)
	}
	if method == wire.RegisterCommand {
		var command pluginsdk.Command
		if json.Unmarshal(argument, &command) != nil || command.ID == "" || command.Title == "" {
			return errorOf(ErrBadValue, "%s needs {id, title, keybinding?}, each a string", method)
		}
		known.commands = overlay(known.commands, []pluginsdk.Command{command}, commandID)
		return nil
	}
	var panel pluginsdk.Export
	if json.Unmarshal(argument, &panel) != nil || panel.ID == "" || panel.Title == "" || panel.Entry == "" {
		return errorOf(ErrBadValue, "%s needs {id, title, entry}, each a string", method)
	}
	known.panels = overlay(known.panels, []pluginsdk.Export{panel}, exportID)
	return nil
}

func commandID(command pluginsdk.Command) string { return command.ID }
func exportID(export pluginsdk.Export) string    { return export.ID }

// overlay returns base with each of added in place of the one with its id, or else at the end.
func overlay[T any](base, added []T, id func(T) string) []T {
	merged := slices.Clone(base)
	for _, item := range added {
		if i := slices.IndexFunc(merged, func(old T) bool { return id(old) == id(item) }); i >= 0 {
			merged[i] = item
		} else {
			merged = append(merged, item)
		}
	}
	return merged
}

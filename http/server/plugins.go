package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/loader"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Plugins is a *loader.Loader, or the one plugin that "plugin dev" serves.
type Plugins interface {
	List() ([]loader.Status, error)
	Plugin(id string) *workerhost.Plugin
	SetEnabled(ctx context.Context, id string, enabled bool) error
	Uninstall(ctx context.Context, id string) (deleted bool, err error)
}

// plugins comes with the list even when enabled.json is malformed.
func (s *Server) plugins() ([]extension, error) {
	if s.config.Plugins == nil {
		return nil, nil
	}
	statuses, err := s.config.Plugins.List()
	listed := make([]extension, len(statuses))
	for i, status := range statuses {
		listed[i] = extension{
			Kind: "plugin", ID: status.ID, Name: status.Name, Version: status.Version, Enabled: status.Enabled,
			Tools: status.Tools, State: string(status.State), Error: status.Error, Warnings: status.Warnings, Dev: status.Dev,
		}
		if status.Signer != nil {
			listed[i].Signer = status.Signer.Name
		}
		if plugin := s.config.Plugins.Plugin(status.ID); plugin != nil {
			info, item := plugin.Info(), &listed[i]
			item.Running, item.MemoryBytes, item.Crashes, item.Pending = info.PID != 0, info.ResidentBytes, info.Crashes, info.Pending
			item.Sandbox = cmp.Or(strings.Join(info.Sandbox, ", "), "process only")
		}
	}
	return listed, err
}

func (s *Server) listPlugins(w http.ResponseWriter, _ *http.Request, _ string) {
	s.answerPlugins(w, "")
}

func (s *Server) answerPlugins(w http.ResponseWriter, message string) {
	plugins, err := s.plugins()
	if err != nil {
		message = err.Error()
	}
	writeJSON(w, http.StatusOK, struct {
		Plugins []extension `json:"plugins"`
		Message string      `json:"message,omitzero"`
	}{plugins, message})
}

func (s *Server) switchPlugin(w http.ResponseWriter, r *http.Request, who string) {
	enabled, ok := readSwitch(w, r)
	if !ok {
		return
	}
	id := pathID(r)
	if err := s.config.Plugins.SetEnabled(r.Context(), id, enabled); err != nil {
		refuseChange(w, r, err)
		return
	}
	s.record(who, audit.Switch(enabled), "plugin", id)
	s.answerPlugins(w, "")
}

func (s *Server) uninstallPlugin(w http.ResponseWriter, r *http.Request, who string) {
	id := pathID(r)
	deleted, err := s.config.Plugins.Uninstall(r.Context(), id)
	if err != nil {
		refuseChange(w, r, err)
		return
	}
	s.record(who, audit.Uninstall, "plugin", id)
	if deleted {
		s.answerPlugins(w, id+" is uninstalled, and its folder is deleted.")
	} else {
		s.answerPlugins(w, id+` is unlisted. Its folder is left in place, because "sidecar plugin install" did not make it.`)
	}
}

func refuseChange(w http.ResponseWriter, r *http.Request, err error) {
	if errors.Is(err, loader.ErrUnknownPlugin) {
		writeError(w, r, http.StatusNotFound, err.Error())
	} else {
		writeError(w, r, http.StatusConflict, "the data directory cannot be changed: "+err.Error())
	}
}

// pluginLog is empty for a plugin that is not loaded.
func (s *Server) pluginLog(w http.ResponseWriter, r *http.Request, _ string) {
	var lines []workerhost.LogEntry
	if plugin := s.config.Plugins.Plugin(pathID(r)); plugin != nil {
		lines, _ = plugin.Log(0)
	}
	writeTagged(w, r, encodeJSON(map[string]any{"lines": lines}))
}

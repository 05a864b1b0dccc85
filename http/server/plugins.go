package server

import (
	"errors"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/workerhost"
)

// pluginLister is the manager, or the preview.
type pluginLister interface {
	Plugins() ([]extensions.Status, error)
	PluginLog(id string) []workerhost.LogEntry
}

func (c *Config) pluginLister() pluginLister {
	switch {
	case c.Extensions != nil:
		return c.Extensions
	case c.Preview != nil:
		return c.Preview
	}
	return nil
}

// plugins comes with the list even when enabled.json is malformed.
func (s *Server) plugins() ([]extensions.Status, error) {
	if lister := s.config.pluginLister(); lister != nil {
		return lister.Plugins()
	}
	return nil, nil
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
		Plugins []extensions.Status `json:"plugins"`
		Message string              `json:"message,omitzero"`
	}{plugins, message})
}

func (s *Server) switchPlugin(w http.ResponseWriter, r *http.Request, by extensions.Actor) {
	enabled, ok := readSwitch(w, r)
	if !ok {
		return
	}
	var err error
	if enabled {
		_, err = s.config.Extensions.EnablePlugin(r.Context(), by, pathID(r))
	} else {
		err = s.config.Extensions.DisablePlugin(r.Context(), by, pathID(r))
	}
	if err != nil {
		refuseChange(w, r, err)
		return
	}
	s.answerPlugins(w, "")
}

func (s *Server) uninstallPlugin(w http.ResponseWriter, r *http.Request, by extensions.Actor) {
	id := pathID(r)
	switch deleted, err := s.config.Extensions.UninstallPlugin(r.Context(), by, id); {
	case err != nil:
		refuseChange(w, r, err)
	case deleted:
		s.answerPlugins(w, id+" is uninstalled, and its folder is deleted.")
	default:
		s.answerPlugins(w, id+` is unlisted. Its folder is left in place, because "sidecar plugin install" did not make it.`)
	}
}

func (s *Server) pluginConfig(w http.ResponseWriter, r *http.Request, _ extensions.Actor) {
	id := pathID(r)
	if err := s.config.Extensions.CheckPlugin(id); err != nil {
		writeError(w, r, http.StatusNotFound, err.Error())
	} else if config, err := s.config.Extensions.PluginConfig(id); err != nil {
		writeError(w, r, http.StatusConflict, err.Error())
	} else {
		writeJSON(w, http.StatusOK, jsontext.Value(config))
	}
}

func (s *Server) configurePlugin(w http.ResponseWriter, r *http.Request, by extensions.Actor) {
	config, ok := readBody(w, r)
	if !ok {
		return
	}
	if err := s.config.Extensions.ConfigurePlugin(r.Context(), by, pathID(r), config); err != nil {
		refuseChange(w, r, err)
		return
	}
	s.pluginConfig(w, r, by)
}

func refuseChange(w http.ResponseWriter, r *http.Request, err error) {
	switch {
	case errors.Is(err, extensions.ErrUnknownPlugin), errors.Is(err, extensions.ErrUnknownTool):
		writeError(w, r, http.StatusNotFound, err.Error())
	case errors.Is(err, extensions.ErrRequestChanged):
		writeError(w, r, http.StatusConflict, err.Error())
	case errors.Is(err, extensions.ErrBadGrant), errors.Is(err, extensions.ErrBadConfig), errors.Is(err, extensions.ErrConfigBreaks), extensions.IsRefusal(err):
		writeError(w, r, http.StatusBadRequest, err.Error())
	case errors.Is(err, policy.ErrBadLimit), errors.Is(err, extensions.ErrLimitsBreak):
		writeError(w, r, http.StatusBadRequest, err.Error())
	default:
		writeError(w, r, http.StatusConflict, "the data directory cannot be changed: "+err.Error())
	}
}

func (s *Server) pluginLog(w http.ResponseWriter, r *http.Request, _ string) {
	writeTagged(w, r, encodeJSON(map[string]any{"lines": s.config.pluginLister().PluginLog(pathID(r))}))
}

package server

import (
	"errors"
	"net/http"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

// addons comes with the list even when it fails.
func (s *Server) addons() ([]extension, error) {
	if s.config.Addons == nil {
		return nil, nil
	}
	statuses, err := s.config.Addons.List()
	listed := make([]extension, len(statuses))
	for i, status := range statuses {
		listed[i] = extension{
			Kind: "addon", ID: status.Name, Name: status.Name, Version: status.Version, Enabled: status.Enabled,
			State: string(status.State), Error: status.Reason, Sandbox: "none", Environment: status.Environment,
		}
		if status.State == addon.Enabled {
			listed[i].Tools = len(status.Tools)
		}
	}
	return listed, err
}

func (s *Server) listAddons(w http.ResponseWriter, r *http.Request, _ string) {
	addons, err := s.addons()
	if err != nil {
		writeError(w, r, http.StatusInternalServerError, err.Error())
		return
	}
	writeJSON(w, http.StatusOK, map[string]any{"addons": addons})
}

func (s *Server) switchAddon(w http.ResponseWriter, r *http.Request, who string) {
	enabled, ok := readSwitch(w, r)
	if !ok {
		return
	}
	name := pathID(r)
	err := s.config.Addons.SetEnabled(r.Context(), name, enabled)
	switch refusal, _ := errors.AsType[*addon.Refusal](err); {
	case err == nil:
		s.record(who, audit.Switch(enabled), "addon", name)
		s.listAddons(w, r, who)
	case refusal != nil && refusal.Reason == addon.UnknownAddon:
		writeError(w, r, http.StatusNotFound, err.Error())
	default:
		writeError(w, r, http.StatusConflict, err.Error())
	}
}

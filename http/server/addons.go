package server

import (
	"errors"
	"net/http"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

// addons comes with the list even when it fails.
func (s *Server) addons() ([]extensions.Status, error) {
	if s.config.Extensions == nil {
		return nil, nil
	}
	return s.config.Extensions.Addons()
}

func (s *Server) listAddons(w http.ResponseWriter, r *http.Request, _ string) {
	addons, err := s.addons()
	if err != nil {
		writeError(w, r, http.StatusInternalServerError, err.Error())
		return
	}
	writeJSON(w, http.StatusOK, map[string]any{"addons": addons})
}

func (s *Server) switchAddon(w http.ResponseWriter, r *http.Request, by extensions.Actor) {
	enabled, ok := readSwitch(w, r)
	if !ok {
		return
	}
	var err error
	if enabled {
		_, err = s.config.Extensions.EnableAddon(r.Context(), by, pathID(r))
	} else {
		err = s.config.Extensions.DisableAddon(by, pathID(r))
	}
	switch refusal, _ := errors.AsType[*addon.Refusal](err); {
	case err == nil:
		s.listAddons(w, r, by.Who)
	case refusal != nil && refusal.Reason == addon.UnknownAddon:
		writeError(w, r, http.StatusNotFound, err.Error())
	default:
		writeError(w, r, http.StatusConflict, err.Error())
	}
}

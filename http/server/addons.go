package server

import (
	"errors"
	"net/http"
	"strings"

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

func (s *Server) reviewAddon(w http.ResponseWriter, r *http.Request, _ extensions.Actor) {
	review, err := s.config.Extensions.ReviewAddon(pathID(r))
	if err != nil {
		refuseAddon(w, r, err)
		return
	}
	writeJSON(w, http.StatusOK, review)
}

func (s *Server) switchAddon(w http.ResponseWriter, r *http.Request, by extensions.Actor) {
	var body struct {
		Enabled *bool   `json:"enabled"`
		Digest  *string `json:"digest"`
	}
	if !readJSON(w, r, &body) {
		return
	}
	var err error
	switch {
	case body.Enabled == nil:
		writeError(w, r, http.StatusBadRequest, badSwitch)
		return
	case !*body.Enabled:
		err = s.config.Extensions.DisableAddon(by, pathID(r))
	case body.Digest != nil:
		_, err = s.config.Extensions.EnableReviewedAddon(r.Context(), by, pathID(r), *body.Digest)
	default:
		_, err = s.config.Extensions.EnableAddon(r.Context(), by, pathID(r))
	}
	if err != nil {
		refuseAddon(w, r, err)
		return
	}
	s.listAddons(w, r, by.Who)
}

func refuseAddon(w http.ResponseWriter, r *http.Request, err error) {
	status, message := http.StatusConflict, err.Error()
	if refusal, ok := errors.AsType[*addon.Refusal](err); ok && refusal.Reason == addon.UnknownAddon {
		status = http.StatusNotFound
	}
	if failure, ok := errors.AsType[*addon.Failure](err); ok && strings.TrimSpace(failure.Stderr) != "" {
		message += "\n\nIt printed:\n" + strings.TrimSpace(failure.Stderr)
	}
	writeError(w, r, status, message)
}

func (s *Server) addonLog(w http.ResponseWriter, r *http.Request, _ string) {
	writeTagged(w, r, encodeJSON(map[string]any{"lines": s.config.Extensions.AddonLog(pathID(r))}))
}

package server

import (
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/workerhost"
)

func (s *Server) pluginLimits(w http.ResponseWriter, r *http.Request, _ extensions.Actor) {
	manager, id := s.config.Extensions, pathID(r)
	if err := manager.CheckPlugin(id); err != nil {
		writeError(w, r, http.StatusNotFound, err.Error())
		return
	}
	own, err := manager.PluginLimits(id)
	if err != nil {
		writeError(w, r, http.StatusConflict, err.Error())
		return
	}
	effective := workerhost.Limits(own).Or(workerhost.Limits(manager.DefaultLimits()))
	writeJSON(w, http.StatusOK, struct {
		Own       policy.Limits `json:"own"`
		Effective policy.Limits `json:"effective"`
	}{own, policy.Limits(effective)})
}

func (s *Server) limitPlugin(w http.ResponseWriter, r *http.Request, by extensions.Actor) {
	var members map[string]jsontext.Value
	if !readJSON(w, r, &members) {
		return
	}
	if members == nil {
		writeError(w, r, http.StatusBadRequest, `the body must be an object such as {"toolTimeout":"90s"}, or {} to take all of the plugin's own limits away`)
		return
	}
	limits, err := policy.ParseLimits(members)
	if err == nil {
		err = s.config.Extensions.LimitPlugin(r.Context(), by, pathID(r), func(own *policy.Limits) { *own = limits })
	}
	if err != nil {
		refuseChange(w, r, err)
		return
	}
	s.pluginLimits(w, r, by)
}

func (s *Server) switchTool(w http.ResponseWriter, r *http.Request, by extensions.Actor) {
	enabled, ok := readSwitch(w, r)
	if !ok {
		return
	}
	if err := s.config.Extensions.SwitchTools(r.Context(), by, pathID(r), []string{chi.URLParam(r, "tool")}, enabled); err != nil {
		refuseChange(w, r, err)
		return
	}
	s.answerPlugins(w, "")
}

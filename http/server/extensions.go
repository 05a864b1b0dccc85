package server

import (
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/pluginhost/pluginhost/assistant/extensions"
)

// managing lets the owner through to a route that needs Config.Extensions.
func (s *Server) managing(next func(http.ResponseWriter, *http.Request, extensions.Actor)) http.HandlerFunc {
	return s.forOwner(func(w http.ResponseWriter, r *http.Request, who string) {
		if s.config.Extensions == nil {
			writeError(w, r, http.StatusConflict, `"plugin dev" serves one folder and manages no data directory: use "sidecar serve"`)
			return
		}
		next(w, r, extensions.Actor{Interface: "http", Who: who})
	})
}

// pathID is a route's {id}. chi leaves it escaped when the path has an unusual escape.
func pathID(r *http.Request) string {
	id := chi.URLParam(r, "id")
	if r.URL.RawPath != "" {
		id, _ = url.PathUnescape(id) // net/http has parsed the path
	}
	return id
}

const badSwitch = `the body must be {"enabled":true} or {"enabled":false}`

// readSwitch reads a body of the form {enabled}. When ok is false, it has answered.
func readSwitch(w http.ResponseWriter, r *http.Request) (enabled, ok bool) {
	var body struct {
		Enabled *bool `json:"enabled"`
	}
	if !readJSON(w, r, &body) {
		return false, false
	}
	if body.Enabled == nil {
		writeError(w, r, http.StatusBadRequest, badSwitch)
		return false, false
	}
	return *body.Enabled, true
}

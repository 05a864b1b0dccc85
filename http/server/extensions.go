package server

import (
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/pluginhost/pluginhost/assistant/audit"
)

// extension is a worker plugin, an add-on or a browser plugin, as the management routes and the console list it.
type extension struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Version string `json:"version"`
	Enabled bool   `json:"enabled"`
	Tools   int    `json:"tools"`
	State   string `json:"state"`
	Error   string `json:"error,omitzero"`

	Kind    string `json:"kind"`
	Signer  string `json:"signer,omitzero"`
	Dev     bool   `json:"dev,omitzero"`
	Sandbox string `json:"sandbox,omitzero"`

	// Warnings are faults that did not stop it from loading.
	Warnings []string `json:"warnings,omitempty"`

	Running     bool  `json:"running,omitzero"`
	MemoryBytes int64 `json:"memoryBytes,omitzero"`
	Crashes     int   `json:"crashes,omitzero"`
	Pending     int   `json:"pending,omitzero"`
	// Environment names the variables that an add-on is given.
	Environment []string `json:"environment,omitempty"`
}

// pathID is a route's {id}. chi leaves it escaped when the path has an unusual escape.
func pathID(r *http.Request) string {
	id := chi.URLParam(r, "id")
	if r.URL.RawPath != "" {
		id, _ = url.PathUnescape(id) // net/http has parsed the path
	}
	return id
}

// readSwitch reads a body of the form {enabled}. When ok is false, it has answered.
func readSwitch(w http.ResponseWriter, r *http.Request) (enabled, ok bool) {
	var body struct {
		Enabled *bool `json:"enabled"`
	}
	if !readJSON(w, r, &body) {
		return false, false
	}
	if body.Enabled == nil {
		writeError(w, r, http.StatusBadRequest, `the body must be {"enabled":true} or {"enabled":false}`)
		return false, false
	}
	return *body.Enabled, true
}

// record adds a change that was made over HTTP to the audit log.
func (s *Server) record(who string, action audit.Action, kind, subject string) {
	s.config.Audit.Record(audit.Event{Action: action, Kind: kind, Subject: subject, Interface: "http", Who: who})
}

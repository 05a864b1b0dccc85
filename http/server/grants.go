package server

import (
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"

	"github.com/pluginhost/pluginhost/assistant/extensions"
)

// granting lets the owner through for an id in the data directory. The manager would also take a folder's path.
func (s *Server) granting(next func(http.ResponseWriter, *http.Request, extensions.Actor)) http.HandlerFunc {
	return s.managing(func(w http.ResponseWriter, r *http.Request, by extensions.Actor) {
		if err := s.config.Extensions.CheckPlugin(pathID(r)); err != nil {
			refuseChange(w, r, err)
			return
		}
		next(w, r, by)
	})
}

func (s *Server) reviewGrant(w http.ResponseWriter, r *http.Request, _ extensions.Actor) {
	s.answerReview(w, r, nil)
}

// answerReview describes the plugin's access as it is after a change, unless that failed.
func (s *Server) answerReview(w http.ResponseWriter, r *http.Request, err error) {
	var review extensions.AccessReview
	if err == nil {
		review, err = s.config.Extensions.ReviewAccess(pathID(r), nil)
	}
	if err != nil {
		refuseChange(w, r, err)
		return
	}
	writeJSON(w, http.StatusOK, review)
}

// readPrivately is readJSON for a body with secrets, which a parser's message could quote.
func readPrivately(w http.ResponseWriter, r *http.Request, into any, shape string) bool {
	body, ok := readBody(w, r)
	if ok && json.Unmarshal(body, into, json.RejectUnknownMembers(true)) != nil {
		writeError(w, r, http.StatusBadRequest, "the body must be JSON of the form "+shape)
		return false
	}
	return ok
}

func (s *Server) grantPlugin(w http.ResponseWriter, r *http.Request, by extensions.Actor) {
	var body struct {
		Digest string `json:"digest"`
		extensions.Values
	}
	if !readPrivately(w, r, &body, `{"digest":"…","hosts":{"NAME":{"origin":"…","private":false}},"folders":{"NAME":"PATH"},"secrets":{"NAME":{"value":"…"}}}`) {
		return
	}
	if body.Digest == "" {
		writeError(w, r, http.StatusBadRequest, `a grant needs the "digest" of the request that was shown, which GET on this path gives`)
		return
	}
	s.answerReview(w, r, s.config.Extensions.GrantPlugin(r.Context(), by, pathID(r), body.Digest, body.Values))
}

func (s *Server) setSecret(w http.ResponseWriter, r *http.Request, by extensions.Actor) {
	var secret extensions.Secret
	if readPrivately(w, r, &secret, `{"value":"…"} or {"file":"PATH"}`) {
		s.answerReview(w, r, s.config.Extensions.SetSecret(r.Context(), by, pathID(r), chi.URLParam(r, "name"), secret))
	}
}

func (s *Server) revokePlugin(w http.ResponseWriter, r *http.Request, by extensions.Actor) {
	if _, err := s.config.Extensions.RevokePlugin(r.Context(), by, pathID(r)); err != nil {
		refuseChange(w, r, err)
		return
	}
	s.answerPlugins(w, "")
}

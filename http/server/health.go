package server

import "net/http"

// health says that the process answers. A supervisor restarts it when it does not.
func health(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}

// ready says whether to send calls here. A broken plugin does not count: every copy would have it.
func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	switch {
	case s.draining.Load():
		writeError(w, r, http.StatusServiceUnavailable, "the sidecar is stopping")
	case !s.loaded():
		writeError(w, r, http.StatusServiceUnavailable, "the plugins are still loading")
	default:
		health(w, r)
	}
}

func (s *Server) loaded() bool {
	select {
	case <-s.config.Loaded:
		return true
	default:
		return s.config.Loaded == nil
	}
}

// awaitLoad holds an early request, which would otherwise see a catalog with
// tools missing. When it reports false, it has answered.
func (s *Server) awaitLoad(w http.ResponseWriter, r *http.Request) bool {
	if s.loaded() {
		return true
	}
	select {
	case <-s.config.Loaded:
		return true
	case <-s.stopping.Done():
	case <-r.Context().Done():
	}
	writeError(w, r, http.StatusServiceUnavailable, "the sidecar stopped before its plugins were loaded")
	return false
}

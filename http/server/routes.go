package server

import (
	"fmt"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/pluginhost/pluginhost/http/browserplugin"
	"github.com/pluginhost/pluginhost/http/internal/console"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// routes lists every route. Each one is also described in openapi.json.
func (s *Server) routes() *chi.Mux {
	public := chi.NewRouter()
	public.Get("/api/health", health)
	public.Head("/api/health", health)
	public.Get("/api/ready", s.ready)
	public.Head("/api/ready", s.ready)

	r := public.With(s.sites.guard)
	r.Get("/api/ai/actions", s.forBridge(s.listActions))
	r.Post("/api/ai/actions/invoke", s.forBridge(s.invoke))
	r.Get("/api/ai/bridge/tokens", s.forOwner(s.listBridgeTokens))
	r.Post("/api/ai/bridge/tokens", s.forOwner(s.createBridgeToken))
	r.Delete("/api/ai/bridge/tokens/{id}", s.forOwner(s.revokeBridgeToken))
	r.Post("/api/ai/chat/stream", s.forOwner(s.streamChat))
	r.Post("/api/ai/calls/stream", s.forOwner(s.streamCall))
	r.Post("/api/ai/permission/reply", s.forOwner(s.replyToPermission))
	mcp := s.forBridge(s.mcp())
	for _, path := range []string{"/mcp", "/mcp/"} {
		r.Get(path, mcp)
		r.Post(path, mcp)
		r.Delete(path, mcp)
	}

	r.Get("/metrics", s.forOwner(s.metrics))
	r.Get("/api/openapi.json", s.forOwner(describe))
	for _, path := range console.Paths() {
		r.Get(path, console.Handler().ServeHTTP)
	}
	r.Post("/api/console/session", s.signIn)
	r.Delete("/api/console/session", s.forOwner(s.signOut))
	r.Get("/api/console/overview", s.forOwner(s.overview))
	r.Get("/api/console/tools", s.forOwner(s.listTools))
	r.Get("/api/console/calls", s.forOwner(s.listCalls))
	r.Post("/api/console/calls", s.forOwner(s.startCall))
	r.Post("/api/console/chat", s.forOwner(s.startChat))
	r.Get("/api/console/transcripts/{id}", s.forOwner(s.readTranscript))
	r.Post("/api/console/transcripts/{id}/stop", s.forOwner(s.stopTurn))

	if s.config.pluginLister() != nil {
		r.Get("/api/ai/extensions/plugins", s.forOwner(s.listPlugins))
		r.Post("/api/ai/extensions/plugins", s.managing(s.installPlugin))
		r.Get("/api/ai/extensions/plugins/{id}/config", s.managing(s.pluginConfig))
		r.Put("/api/ai/extensions/plugins/{id}/config", s.managing(s.configurePlugin))
		r.Get("/api/ai/extensions/plugins/{id}/grant", s.granting(s.reviewGrant))
		r.Put("/api/ai/extensions/plugins/{id}/grant", s.granting(s.grantPlugin))
		r.Delete("/api/ai/extensions/plugins/{id}/grant", s.granting(s.revokePlugin))
		r.Put("/api/ai/extensions/plugins/{id}/secrets/{name}", s.granting(s.setSecret))
		r.Get("/api/ai/extensions/plugins/{id}/limits", s.managing(s.pluginLimits))
		r.Put("/api/ai/extensions/plugins/{id}/limits", s.managing(s.limitPlugin))
		r.Put("/api/ai/extensions/plugins/{id}/tools/{tool}", s.managing(s.switchTool))
		r.Put("/api/ai/extensions/plugins/{id}", s.managing(s.switchPlugin))
		r.Delete("/api/ai/extensions/plugins/{id}", s.managing(s.uninstallPlugin))
		r.Get("/api/ai/extensions/plugins/{id}/log", s.forOwner(s.pluginLog))
	}
	if s.config.Extensions != nil {
		r.Get("/api/ai/extensions/addons", s.forOwner(s.listAddons))
		r.Get("/api/ai/extensions/addons/{id}", s.managing(s.reviewAddon))
		r.Get("/api/ai/extensions/addons/{id}/log", s.forOwner(s.addonLog))
		r.Put("/api/ai/extensions/addons/{id}", s.managing(s.switchAddon))
	}
	if plugins := s.config.BrowserPlugins; plugins != nil {
		plugins.Mount(public, r, func(h browserplugin.Handler) http.HandlerFunc { return s.forOwner(h) })
	}

	noRoute := s.sites.guard(s.forOwner(noRoute(public)))
	public.NotFound(noRoute.ServeHTTP)
	public.MethodNotAllowed(noRoute.ServeHTTP)
	return public
}

// noRoute answers 405 where the path has other methods, and otherwise 404.
func noRoute(router *chi.Mux) handler {
	return func(w http.ResponseWriter, r *http.Request, _ string) {
		status := http.StatusNotFound
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			if router.Match(chi.NewRouteContext(), method, r.URL.EscapedPath()) {
				w.Header().Add("Allow", method)
				status = http.StatusMethodNotAllowed
			}
		}
		writeError(w, r, status, fmt.Sprintf("there is no route %s: /api/openapi.json lists them", plaintext.Cut(r.Method+" "+r.URL.Path, 200)))
	}
}

package mcpbridge

import (
	"context"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
)

// HTTPConfig configures NewHandler.
type HTTPConfig struct {
	Catalog *catalog.Catalog
	// Version is the sidecar's, as clients see it.
	Version string
	// Stateless keeps no sessions, so that any copy behind a load balancer can
	// answer any request. Clients older than 2026-07-28 then get no list_changed.
	Stateless bool
}

// Handler serves the read tools over streamable HTTP. It checks no Host, Origin
// or credential: put it behind guards that do.
type Handler struct {
	running             context.Context
	sessions            *sessions
	stateless, stateful http.Handler // stateful is nil if there are to be no sessions
}

// NewHandler returns a handler. When running ends, its open streams are
// closed, and calls under way are still answered.
func NewHandler(running context.Context, config HTTPConfig) *Handler {
	h := &Handler{running: running, sessions: newSessions(running)}
	server := sync.OnceValue(func() *mcp.Server {
		server := newServer(running, config.Catalog, config.Version, false)
		server.AddReceivingMiddleware(onInitialize(h.sessions))
		return server
	})
	transport := func(stateless bool) http.Handler {
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server() }, &mcp.StreamableHTTPOptions{
			Stateless:                    stateless,
			JSONResponse:                 true,
			MaxRequestBodyBytes:          maxMessage,
			PropagateRequestCancellation: true,
			DisableLocalhostProtection:   true, // it would refuse the hosts that the guards allow
		})
	}
	h.stateless = transport(true)
	if !config.Stateless {
		h.stateful = transport(false)
	}
	return h
}

// Serve answers one request. who names its credential, for the records and
// because a session belongs to the credential that opened it.
func (h *Handler) Serve(w http.ResponseWriter, r *http.Request, who string) {
	ctx := context.WithValue(r.Context(), whoKey{}, who)
	if h.stateful == nil || r.Header.Get("Mcp-Protocol-Version") >= firstSessionless {
		h.stateless.ServeHTTP(w, r.WithContext(ctx))
		return
	}
	if id := r.Header.Get("Mcp-Session-Id"); id != "" {
		release := h.sessions.use(id, who)
		if release == nil {
			http.Error(w, "this MCP session has ended: initialize a new one", http.StatusNotFound)
			return
		}
		defer release()
	}
	if r.Method == http.MethodGet {
		var stop func()
		ctx, stop = endingWith(ctx, h.running)
		defer stop()
	}
	h.stateful.ServeHTTP(w, r.WithContext(ctx))
}

// onInitialize admits a new session. To a client without one, it promises no list_changed.
func onInitialize(sessions *sessions) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method != "initialize" {
				return next(ctx, method, request)
			}
			session := request.GetSession().(*mcp.ServerSession)
			if session.ID() != "" {
				if err := sessions.admit(session, whoIn(ctx)); err != nil {
					return nil, err
				}
			}
			result, err := next(ctx, method, request)
			if err == nil && session.ID() == "" {
				result.(*mcp.InitializeResult).Capabilities.Tools = &mcp.ToolCapabilities{}
			}
			return result, err
		}
	}
}

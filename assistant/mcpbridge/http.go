package mcpbridge

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
)

// exchangeHeader leads from an SDK request back to its exchange. Of an HTTP request, the SDK passes on only the headers.
const exchangeHeader = "Sidecar-Exchange"

// HTTPConfig configures NewHandler.
type HTTPConfig struct {
	Catalog *catalog.Catalog
	// Version is the sidecar's, as clients see it.
	Version string
	// Stateless keeps no sessions, so that any copy behind a load balancer can
	// answer any request. Clients older than 2026-07-28 then get no list_changed and no write tool.
	Stateless bool
}

// Handler serves the tools over streamable HTTP. It checks no Host, Origin
// or credential, and sets no deadline: put it behind a server that does.
type Handler struct {
	running             context.Context
	bridge              func() *bridge
	sessions            *sessions
	questions           questions
	paramHeaders        paramHeaders
	stateless, stateful http.Handler // stateful is nil if there are to be no sessions

	exchanges    sync.Map // by the value of exchangeHeader
	lastExchange atomic.Uint64
}

// NewHandler returns a handler. When running ends, its open streams are
// closed, open questions are withdrawn, and calls under way are still answered.
func NewHandler(running context.Context, config HTTPConfig) *Handler {
	h := &Handler{running: running, sessions: newSessions(running)}
	h.bridge = sync.OnceValue(func() *bridge {
		b := newBridge(running, config.Catalog, config.Version, &h.questions, h.clientOf)
		b.AddReceivingMiddleware(h.admitSessions)
		b.announceChanges(everyTool)
		return b
	})
	transport := func(stateless bool) http.Handler {
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return h.bridge().Server }, &mcp.StreamableHTTPOptions{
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

// everyTool lists the tools that some client may reach. It never calls one.
var everyTool = catalog.Caller{Approve: unasked}

// Serve answers one request, from a client with this access. The caller has read its body.
func (h *Handler) Serve(w http.ResponseWriter, r *http.Request, body []byte, access Access) {
	sessionless := r.Header.Get("Mcp-Protocol-Version") >= firstSessionless
	transport, from := h.stateless, asker{who: access.Who}
	if h.stateful != nil && !sessionless {
		transport, from.session = h.stateful, r.Header.Get("Mcp-Session-Id")
	}
	if from.session != "" {
		release := h.sessions.use(from.session, access.Who)
		if release == nil {
			http.Error(w, "this MCP session has ended: initialize a new one", http.StatusNotFound)
			return
		}
		defer release()
	}
	e := newExchange(w, r, body, access)
	defer e.finish()
	switch r.Method {
	case http.MethodGet:
		ctx, stop := endingWith(r.Context(), h.running)
		defer stop()
		r = r.WithContext(ctx)
	case http.MethodDelete:
		if from.session != "" {
			h.questions.withdrawAll(from)
		}
	case http.MethodPost:
		r = r.WithContext(r.Context()) // a copy, since net/http needs the real body back
		if !h.preparePost(w, r, e, from) {
			return
		}
		if sessionless {
			h.paramHeaders.follow(h.bridge())
		}
		key := strconv.FormatUint(h.lastExchange.Add(1), 36)
		h.exchanges.Store(key, e)
		defer h.exchanges.Delete(key)
		r.Header[exchangeHeader] = []string{key}
	}
	transport.ServeHTTP(e, r)
}

// preparePost readies a request for the SDK. When it reports false, it has answered.
func (h *Handler) preparePost(w http.ResponseWriter, r *http.Request, e *exchange, from asker) bool {
	if isBatch(e.body) {
		if _, err := splitBatch(e.body); errors.Is(err, errLongBatch) {
			refuse(w, jsonrpc.CodeInvalidRequest, err)
			return false
		}
	}
	if from.session != "" && h.questions.anyOpen(from.who) {
		received, _ := jsonrpc.DecodeMessage(e.body) // the SDK refuses what is broken
		if response, ok := received.(*jsonrpc.Response); ok && h.questions.answer(from, response) {
			w.WriteHeader(http.StatusAccepted)
			return false
		}
	}
	r.Body = io.NopCloser(bytes.NewReader(e.body))

	// The SDK serves only a client that takes both, but JSON is enough.
	accept := strings.ToLower(strings.Join(r.Header["Accept"], ","))
	e.takesStreams = strings.Contains(accept, "text/event-stream") || strings.Contains(accept, "text/*") || strings.Contains(accept, "*/*")
	if !e.takesStreams && (accept == "" || strings.Contains(accept, "application/json") || strings.Contains(accept, "application/*")) {
		r.Header["Accept"] = []string{"*/*"}
	}
	return true
}

func (h *Handler) clientOf(request mcp.Request) (client, bool) {
	found, ok := h.exchanges.Load(request.GetExtra().Header.Get(exchangeHeader))
	if !ok {
		return client{}, false
	}
	e := found.(*exchange)
	return client{Access: e.access, link: e}, true
}

// admitSessions registers each new session, or refuses it.
func (h *Handler) admitSessions(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if session := request.GetSession().(*mcp.ServerSession); method == "initialize" && session.ID() != "" {
			from, ok := h.clientOf(request)
			if !ok {
				return nil, errClientLeft
			}
			if err := h.sessions.admit(session, from.Who); err != nil {
				return nil, err
			}
		}
		return next(ctx, method, request)
	}
}

package server

import (
	"net/http"
	"strings"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/http/token"
)

// handler answers a request whose credential was accepted. who names the
// credential for the records, and is never a secret.
type handler func(w http.ResponseWriter, r *http.Request, who string)

// credential is what a bearer token proves.
type credential struct {
	who string
	// bridgeOnly limits it to the routes of forBridge.
	bridgeOnly bool
	token.Scope
}

// bridgeHandler is a handler that must keep to its credential's scope.
type bridgeHandler func(w http.ResponseWriter, r *http.Request, by credential)

// caller reaches the read tools in the credential's scope.
func (c credential) caller() catalog.Caller {
	return catalog.Caller{Interface: "http", Who: c.who, Tools: c.Tools}
}

// consoleUser is the owner, signed in to the console.
const consoleUser = "owner:console"

func (s *Server) identify(secret string) (credential, bool) {
	if s.config.Token.matches(secret) {
		return credential{who: "owner"}, true
	}
	if s.sessions.valid(secret) {
		return credential{who: consoleUser}, true
	}
	return s.identifyBridge(secret)
}

// forBridge lets through every valid credential, bridge tokens too.
func (s *Server) forBridge(next bridgeHandler) http.HandlerFunc { return s.authenticate(next, true) }

// forOwner lets through every valid credential but a bridge token.
func (s *Server) forOwner(next handler) http.HandlerFunc {
	return s.authenticate(func(w http.ResponseWriter, r *http.Request, by credential) { next(w, r, by.who) }, false)
}

func (s *Server) authenticate(next bridgeHandler, bridgeRoute bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		problem := "this route needs a token"
		if secret := bearer(r); secret != "" {
			switch credential, valid := s.identify(secret); {
			case !valid:
				problem = "the token is wrong or has expired"
			case credential.bridgeOnly && !bridgeRoute:
				problem = "a bridge token opens only the action routes and /mcp"
			default:
				if s.awaitLoad(w, r) {
					defer s.uploads.meter(w, r, credential)()
					next(w, r, credential)
				}
				return
			}
		}
		s.unauthorized(w, r, problem)
	}
}

func (s *Server) unauthorized(w http.ResponseWriter, r *http.Request, problem string) {
	w.Header().Set("WWW-Authenticate", `Bearer realm="sidecar"`)
	writeError(w, r, http.StatusUnauthorized, problem+": send Authorization: Bearer <token>, with the token in "+s.config.Token.Where())
}

func bearer(r *http.Request) string {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(secret)
}

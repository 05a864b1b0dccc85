package server

import (
	"crypto/rand"
	"crypto/sha256"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/assistant/audit"
)

const (
	// A link is printed, and so may be read from a log long afterwards.
	codeLifetime    = 15 * time.Minute
	sessionLifetime = 12 * time.Hour
)

// passes are secrets that expire, and that end with the process. The zero value is ready.
type passes struct {
	mu sync.Mutex
	// Keyed by hash, so that the time of a lookup says nothing about a secret.
	expiries map[[sha256.Size]byte]time.Time
}

func (p *passes) issue(lifetime time.Duration) (secret string, expiry time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.expiries == nil {
		p.expiries = map[[sha256.Size]byte]time.Time{}
	}
	now := time.Now()
	maps.DeleteFunc(p.expiries, func(_ [sha256.Size]byte, expiry time.Time) bool { return now.After(expiry) })
	secret, expiry = rand.Text(), now.Add(lifetime)
	p.expiries[sha256.Sum256([]byte(secret))] = expiry
	return secret, expiry
}

func (p *passes) valid(secret string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.expiries) > 0 && time.Now().Before(p.expiries[sha256.Sum256([]byte(secret))])
}

// take ends a pass, and reports whether it was valid.
func (p *passes) take(secret string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := sha256.Sum256([]byte(secret))
	defer delete(p.expiries, key)
	return time.Now().Before(p.expiries[key])
}

// ConsoleLink returns an address that signs one browser in, within 15 minutes.
// Its code is in the fragment, which a browser sends to no server.
func (s *Server) ConsoleLink() string {
	code, _ := s.codes.issue(codeLifetime)
	return s.URL() + "/#code=" + code
}

// signIn trades a link's code or the owner's token for a session. A session cannot renew itself.
func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	secret, proof := bearer(r), "token"
	if s.codes.take(secret) {
		proof = "link"
	} else if !s.config.Token.matches(secret) {
		s.unauthorized(w, r, "the link was used already or has expired, or the token is wrong")
		return
	}
	session, expiry := s.sessions.issue(sessionLifetime)
	s.config.Audit.Record(audit.Event{Action: audit.SignIn, Interface: "console", Who: consoleUser, Detail: "with the " + proof + ", from " + r.RemoteAddr})
	writeJSON(w, http.StatusOK, map[string]any{"token": session, "expiresAt": expiry.UTC()})
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request, _ string) {
	s.sessions.take(bearer(r))
	writeJSON(w, http.StatusOK, map[string]string{"message": "You are signed out."})
}

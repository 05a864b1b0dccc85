package token

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/pluginhost/pluginhost/assistant/policy"
)

// AskForWrites is the one value of Scope.Writes: over MCP, each call of a write tool is put to the person.
const AskForWrites = "ask"

// Scope is what a token reaches. The zero value is every read tool.
type Scope struct {
	Tools  policy.Selection `json:"tools,omitzero"`
	Writes string           `json:"writes,omitzero"`
}

func (s Scope) checked() (Scope, error) {
	if s.Writes != "" && s.Writes != AskForWrites {
		return Scope{}, fmt.Errorf("writes must be %q, or left out for read tools only", AskForWrites)
	}
	tools, err := policy.Select(s.Tools)
	if err != nil {
		return Scope{}, fmt.Errorf("tools: %w", err)
	}
	return Scope{Tools: tools, Writes: s.Writes}, nil
}

// entry is a token in the file.
type entry struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"createdAt"`
	ExpiresAt time.Time `json:"expiresAt"`
	// SHA256 is the secret's hash. A secret is 130 random bits, so a fast hash without salt is enough.
	//
	// A scope follows it as a query: "<hash>?tools=a&tools=b&writes=ask". A sidecar that knows no
	// scopes then refuses the token, and keeps it whole. It would ignore a new member, and drop it.
	SHA256 string `json:"sha256"`
}

func newEntry(info Info, secret string) entry {
	stored := hash(secret)
	query := url.Values{"tools": info.Tools}
	if info.Writes != "" {
		query.Set("writes", info.Writes)
	}
	if scope := query.Encode(); scope != "" {
		stored += "?" + scope
	}
	return entry{info.ID, info.Name, info.CreatedAt, info.ExpiresAt, stored}
}

// read gives no hash if the scope is not wholly understood, so that such a token opens nothing.
func (e entry) read() (info Info, hash string) {
	hash, scope, _ := strings.Cut(e.SHA256, "?")
	query, err := url.ParseQuery(scope)
	info = Info{e.ID, e.Name, e.CreatedAt, e.ExpiresAt, Scope{Tools: query["tools"], Writes: query.Get("writes")}}
	query.Del("tools")
	query.Del("writes")
	if _, invalid := info.checked(); err != nil || invalid != nil || len(query) > 0 {
		return info, ""
	}
	return info, hash
}

func (e entry) expired() bool { return !time.Now().Before(e.ExpiresAt) }

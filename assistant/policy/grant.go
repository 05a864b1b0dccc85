package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Request is what one version of a plugin asks a person to grant.
type Request struct {
	ID string
	// Signer is the key that signed it, and is empty for a folder.
	Signer string
	Access pluginsdk.Access
}

// Digest changes with anything that a person is shown of the request.
func (r Request) Digest() string {
	encoded, _ := json.Marshal(r, json.Deterministic(true)) // it holds only text that was read from JSON
	sum := sha256.Sum256(encoded)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Grant is a person's answer to a request. The zero value grants nothing.
type Grant struct {
	// Signer and Asked are those of the request that was answered.
	Signer  string            `json:"signer,omitzero"`
	Asked   pluginsdk.Access  `json:"asked"`
	Hosts   map[string]Host   `json:"hosts,omitempty"`
	Folders map[string]string `json:"folders,omitempty"`
	// SecretFiles are read for the secrets that a state directory does not have.
	SecretFiles map[string]string `json:"secretFiles,omitempty"`
}

// Host is what a host's name is bound to. The fields are those of workerhost.Origin.
type Host struct {
	Origin  string `json:"origin"`
	Private bool   `json:"private,omitzero"`
}

// Lacks lists all that a request asks for beyond the grant. If there is nothing, the grant holds for it.
func (g Grant) Lacks(r Request) (more []string) {
	if g.Signer != r.Signer && !g.Asked.IsZero() && !r.Access.IsZero() {
		return []string{"the access that was granted to another signer"}
	}
	add := func(format string, arguments ...any) { more = append(more, fmt.Sprintf(format, arguments...)) }
	for _, name := range slices.Sorted(maps.Keys(r.Access.Hosts)) {
		asked := r.Access.Hosts[name]
		shown, known := g.Asked.Hosts[name]
		if !known || g.Hosts[name].Origin == "" {
			add("the host %s", name)
			continue
		}
		if asked.Origin != "" && asked.Origin != shown.Origin {
			add("%s as the host %s", asked.Origin, name)
		}
		for _, method := range asked.ReadMethods {
			if method != "GET" && method != "HEAD" && !slices.Contains(shown.ReadMethods, method) {
				add("%s from read tools to the host %s", method, name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Access.Secrets)) {
		if host := r.Access.Secrets[name].Host; g.Asked.Secrets[name].Host != host {
			add("the secret %s for the host %s", name, host)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Access.Folders)) {
		if shown, known := g.Asked.Folders[name]; !known || g.Folders[name] == "" {
			add("the folder %s", name)
		} else if r.Access.Folders[name].Write && !shown.Write {
			add("writing to the folder %s", name)
		}
	}
	if r.Access.Storage != nil && g.Asked.Storage == nil {
		add("storage")
	}
	return more
}

// Propose returns the grant to show for a request: the person's earlier values, and the author's
// suggestions for the rest. A host that had only taken a suggestion takes the new one.
// A suggestion that is written as a private address is left out: the person must choose that.
func (g Grant) Propose(r Request) Grant {
	if g.Signer != r.Signer {
		g = Grant{}
	}
	next := Grant{Signer: r.Signer, Asked: r.Access, Hosts: map[string]Host{}, Folders: map[string]string{}, SecretFiles: map[string]string{}}
	for name, asked := range r.Access.Hosts {
		host := g.Hosts[name]
		if host.Origin == "" || host.Origin == g.Asked.Hosts[name].Origin && asked.Origin != "" && asked.Origin != host.Origin {
			host = Host{}
			if !workerhost.IsPrivateOrigin(asked.Origin) {
				host.Origin = asked.Origin
			}
		}
		next.Hosts[name] = host
	}
	for name := range r.Access.Folders {
		next.Folders[name] = g.Folders[name]
	}
	for name := range r.Access.Secrets {
		if path := g.SecretFiles[name]; path != "" {
			next.SecretFiles[name] = path
		}
	}
	return next
}

// KeepsSecret reports whether a secret that was set under g may be used under next. It
// follows its host to an origin that the person chose, and never to one that the author did.
func (g Grant) KeepsSecret(name string, next Grant) bool {
	before, was := g.Asked.Secrets[name]
	now, is := next.Asked.Secrets[name]
	if !was || !is {
		return is
	}
	origin := next.Hosts[now.Host].Origin
	chosen := now.Host == before.Host && origin != next.Asked.Hosts[now.Host].Origin
	return g.Signer == next.Signer && (origin == g.Hosts[before.Host].Origin || chosen)
}

// StandIns binds each host to an origin, for running a plugin where none of its requests leaves the process.
func StandIns(asked pluginsdk.Access) workerhost.Access {
	access := workerhost.Access{Hosts: map[string]workerhost.Origin{}}
	for name, host := range asked.Hosts {
		origin, err := workerhost.CheckOrigin(host.Origin)
		if err != nil {
			origin = "https://" + name + ".invalid"
		}
		access.Hosts[name] = workerhost.Origin{URL: origin}
	}
	return access
}

package access

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// admit returns the server for an origin, if this call may send it this request.
func (e *exchange) admit(grant *granted, origin string) (*server, error) {
	var found *server
	reads := []string{http.MethodGet, http.MethodHead}
	for name, asked := range e.call.Asked.Hosts {
		binding, ok := grant.Hosts[name]
		if !ok || binding.Origin != origin {
			continue
		}
		if found == nil || binding.Private {
			found = grant.servers[binding]
		}
		for _, method := range asked.ReadMethods {
			if slices.Contains(grant.Asked.Hosts[name].ReadMethods, method) {
				reads = append(reads, method)
			}
		}
	}
	switch {
	case found == nil && e.hops > 0:
		return nil, refuse(NotGranted, "the request was redirected to %s, which is not a granted origin", origin)
	case found == nil:
		return nil, refuse(NotGranted, `%s is not a granted origin: start the URL with one of hosts, which "access" in plugin.json asks for`, plaintext.Cut(origin, 300))
	}
	for _, method := range e.methods() {
		if !slices.Contains(reads, method) && !e.call.Writes {
			return nil, refuse(ReadOnly, `%s is a read tool, so it may not send %s to %s: give it "kind": "write" in plugin.json, or list the method in the host's "readMethods"`,
				e.call.Tool, plaintext.Cut(method, 20), origin)
		}
	}
	return found, nil
}

// methods are the request's own, and those that web frameworks would take in its place.
func (e *exchange) methods() []string {
	methods := []string{e.method}
	query, _ := url.ParseQuery(e.location.Query())
	for _, override := range slices.Concat(e.header["X-Http-Method-Override"], e.header["X-Http-Method"], e.header["X-Method-Override"], query["_method"]) {
		methods = append(methods, strings.ToUpper(strings.TrimSpace(override)))
	}
	return methods
}

// originOf is safe for any URL: one that is not plain HTTP gives a text that no grant has.
func originOf(location *whatwg.Url) string {
	if location.Username() != "" || location.Password() != "" {
		return "a URL with a user name"
	}
	return location.Protocol() + "//" + location.Host()
}

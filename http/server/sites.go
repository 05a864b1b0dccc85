package server

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/rs/cors"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// sites knows which names this server goes by, and which web pages may call it.
type sites struct {
	hosts   map[string]bool // NAME:PORT, or NAME for any port; in lower case
	origins []string
	cors    *cors.Cors
}

func newSites(hosts, origins []string) (*sites, error) {
	s := &sites{hosts: map[string]bool{}}
	for _, host := range hosts {
		if parsed, err := url.Parse("//" + host); err != nil || host == "" || parsed.Host != host || strings.Contains(host, "*") {
			return nil, fmt.Errorf("--allow-host %q: give one name, such as sidecar.example.com or sidecar:8080, with no scheme, path or wildcard", host)
		}
		s.hosts[strings.ToLower(host)] = true
	}
	for _, given := range origins {
		origin := strings.TrimSuffix(strings.ToLower(given), "/")
		parsed, err := url.Parse(origin)
		if err != nil || parsed.Host == "" || origin != parsed.Scheme+"://"+parsed.Host || strings.Contains(origin, "*") {
			return nil, fmt.Errorf("--allow-origin %q: give one origin, such as https://app.example.com, with no path or wildcard", given)
		}
		// Browsers leave a scheme's own port out.
		s.origins = append(s.origins, strings.TrimSuffix(origin, map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]))
	}
	s.cors = cors.New(cors.Options{
		AllowOriginFunc: s.allowsOrigin,
		AllowedMethods:  []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
		AllowedHeaders:  []string{"*"},
		ExposedHeaders:  []string{"ETag", "Mcp-Session-Id", "WWW-Authenticate"},
		MaxAge:          600,
	})
	return s, nil
}

// addListener allows the loopback names, and the name that was asked for, at the bound port.
func (s *sites) addListener(address string, port int) {
	asked, _, _ := net.SplitHostPort(address)
	for _, name := range []string{"localhost", "127.0.0.1", "::1", strings.ToLower(asked)} {
		if name != "" {
			s.hosts[net.JoinHostPort(name, strconv.Itoa(port))] = true
		}
	}
}

// guard lets through requests that name this server as their Host, which stops
// DNS rebinding, and that come from no web page, its own, or an allowed one.
func (s *sites) guard(next http.Handler) http.Handler {
	withCORS := s.cors.Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch origin := r.Header.Get("Origin"); {
		case !s.allowsHost(r):
			writeError(w, r, http.StatusForbidden, fmt.Sprintf("the Host %q is not this server's: allow it with --allow-host", plaintext.Cut(r.Host, 200)))
		case origin == "", origin == "http://"+r.Host, origin == "https://"+r.Host:
			next.ServeHTTP(w, r)
		case s.allowsOrigin(origin):
			withCORS.ServeHTTP(w, r)
		default:
			writeError(w, r, http.StatusForbidden, fmt.Sprintf("the Origin %q is foreign: allow it with --allow-origin", plaintext.Cut(origin, 200)))
		}
	})
}

func (s *sites) allowsOrigin(origin string) bool { return slices.Contains(s.origins, origin) }

func (s *sites) allowsHost(r *http.Request) bool {
	if s.hosts[r.Host] {
		return true
	}
	host := strings.ToLower(r.Host)
	if (&url.URL{Host: host}).Port() == "" {
		host += ":80"
	}
	name := host[:strings.LastIndexByte(host, ':')]
	// A listener on every interface goes by the address that was dialled.
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	return s.hosts[host] || s.hosts[name] || local != nil && host == local.String()
}

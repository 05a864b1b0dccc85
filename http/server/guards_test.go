package server

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

const actionsPath = "/api/ai/actions"

func TestTheTokenGuard(t *testing.T) {
	s := start(t, Config{Token: Token{File: "/state/token"}})
	for _, authorization := range []string{"", "Bearer", "Bearer wrong", "Basic " + ownerToken, ownerToken, "Bearer " + ownerToken + "x"} {
		refusal := s.send("GET", actionsPath, "", "Authorization", authorization).expect(t, 401, `{"message":`, "/state/token")
		if refusal.header.Get("WWW-Authenticate") == "" || strings.Contains(refusal.body, ownerToken) {
			t.Errorf("%q gave %v", authorization, refusal)
		}
	}
	s.send("GET", actionsPath, "", "Authorization", "bearer  "+ownerToken).expect(t, 200)
	s.send("GET", "/api/plugins/x", "", "Authorization", "").expect(t, 401, `{"error":`)
}

func TestTheHostGuard(t *testing.T) {
	s := start(t, Config{AllowHosts: []string{"Sidecar.Example", "proxy:8080"}})
	port := fmt.Sprint(":", s.Port())
	for host, status := range map[string]int{
		"localhost" + port: 200, "LOCALHOST" + port: 200, "[::1]" + port: 200,
		"sidecar.example": 200, "sidecar.example:443": 200, "proxy:8080": 200,
		"proxy": 403, "localhost:1": 403, "localhost": 403, "other.invalid" + port: 403,
		"localhost.other.invalid" + port: 403, "x.sidecar.example": 403, "[::1]": 403,
	} {
		if got := s.send("GET", actionsPath, "", "Host", host); got.status != status {
			t.Errorf("Host %s: %d %s", host, got.status, got.body)
		}
	}
}

func TestTheOriginGuard(t *testing.T) {
	const app = "https://app.example"
	s := start(t, Config{AllowOrigins: []string{"https://App.example:443/"}})
	for _, method := range []string{"GET", "POST", "OPTIONS", "DELETE", "PROPFIND"} {
		for _, path := range []string{actionsPath, "/missing"} {
			s.send(method, path, "", "Host", "other.invalid").expect(t, 403, "--allow-host")
			for _, origin := range []string{"null", "http://app.example", app + ".other.invalid", "http://127.0.0.1:1"} {
				refusal := s.send(method, path, "", "Origin", origin).expect(t, 403, "--allow-origin")
				if refusal.header.Get("Access-Control-Allow-Origin") != "" {
					t.Errorf("%s got CORS", origin)
				}
			}
		}
	}
	s.send("GET", actionsPath, "", "Origin", s.URL()).expect(t, 200)
	s.send("GET", "/api/health", "", "Origin", "null", "Host", "other.invalid", "Authorization", "").expect(t, 200)

	preflight := s.send("OPTIONS", invokePath, "", "Origin", app, "Authorization", "",
		"Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,mcp-session-id").expect(t, 204)
	refusal := s.send("GET", actionsPath, "", "Origin", app, "Authorization", "").expect(t, 401)
	if preflight.header.Get("Access-Control-Allow-Headers") != "authorization,mcp-session-id" || refusal.header.Get("Access-Control-Allow-Origin") != app {
		t.Errorf("preflight %v, refusal %v", preflight.header, refusal.header)
	}
}

func TestUnusableAllowancesAreRefused(t *testing.T) {
	for _, host := range []string{"", "*", "*.example", "https://a.example", "a.example/x", "a b"} {
		if _, err := newSites([]string{host}, nil); err == nil {
			t.Errorf("--allow-host %q passed", host)
		}
	}
	for _, origin := range []string{"", "*", "null", "app.example", "https://*.example", "https://app.example/page"} {
		if _, err := newSites(nil, []string{origin}); err == nil {
			t.Errorf("--allow-origin %q passed", origin)
		}
	}
}

func TestUnknownRoutesAndLargeHeaders(t *testing.T) {
	s := start(t, Config{})
	s.send("GET", "/api/nothing", "").expect(t, 404, "openapi.json")
	if allow := s.send("GET", invokePath, "").expect(t, 405).header.Get("Allow"); allow != "POST" {
		t.Errorf("Allow: %s", allow)
	}
	s.send("GET", "/api/health", "", "X-Padding", strings.Repeat("x", 2*maxHeaderBytes)).expect(t, 431)
}

func TestAGeneratedTokenIsPrivateAndShared(t *testing.T) {
	t.Setenv(tokenVariable, "")
	dir := filepath.Join(t.TempDir(), "state")
	tokens := make([]Token, 8)
	var group sync.WaitGroup
	for i := range tokens {
		group.Go(func() { tokens[i], _ = LoadToken("", dir) })
	}
	group.Wait()
	for _, token := range tokens {
		if token != tokens[0] || len(token.Secret) < 32 {
			t.Fatalf("tokens: %v", tokens)
		}
	}
	if info, err := os.Stat(filepath.Join(dir, "token")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file: %v, %v", info, err)
	}
}

func TestTokenSources(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "secret")
	t.Setenv(tokenVariable, "from-variable\n")
	if token, err := LoadToken("", dir); err != nil || token.Secret != "from-variable" {
		t.Errorf("from the variable: %v, %v", token, err)
	}
	if _, err := LoadToken(file, dir); err == nil {
		t.Error("a missing file passed")
	}
	for content, want := range map[string]string{"abc": "abc", "\ufeffabc\r\n": "abc", "\xff\xfea\x00b\x00": "ab", "": "", "\n": "", "two words": ""} {
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if token, err := LoadToken(file, dir); token.Secret != want || (err == nil) != (want != "") {
			t.Errorf("%q gave %v, %v", content, token, err)
		}
	}
}

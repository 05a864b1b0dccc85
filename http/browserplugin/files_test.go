package browserplugin_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFilesAreTypedAndConfined(t *testing.T) {
	s := start(t, t.TempDir())
	types := map[string]string{"main.js": "text/javascript", "a/b.mjs": "text/javascript", "index.html": "text/html", "i.SVG": "image/svg+xml", "data": "application/octet-stream"}
	content := plugin("a", nil)
	for name := range types {
		content[name] = "<html>" + name
	}
	s.installEnabled("a", content)
	for name, want := range types {
		for _, prefix := range []string{"/serve?id=a&file=", s.ticketPath("a")} {
			got := s.send("GET "+prefix+name, "").expect(200, content[name]).header
			if !strings.HasPrefix(got.Get("Content-Type"), want) || got.Get("Content-Security-Policy") != "sandbox" || got.Get("X-Content-Type-Options") != "nosniff" {
				t.Errorf("%s%s: %v", prefix, name, got)
			}
		}
	}
	script := s.send("GET /bootstrap.js?id=a", "").expect(200)
	if script.header.Get("Cache-Control") != "no-store" || strings.Contains(script.body, ownerToken) || strings.Contains(script.body, "</") {
		t.Errorf("bootstrap.js must be fresh, free of the token and safe to inline: %v", script)
	}
}

func TestOnlyAnEnabledPluginsOwnFilesAreServed(t *testing.T) {
	s := start(t, files{"token": "secret"}.Write(t, t.TempDir()))
	s.installEnabled("a", plugin("a", nil))
	s.install(plugin("b", nil)).expect(201)
	must(t, os.Symlink(filepath.Join(s.dir, "token"), filepath.Join(s.dir, "storage/plugins/a/link")))
	ticket := s.ticketPath("a")
	for file, status := range map[string]int{
		"../b/main.js": 400, "..%2Fb%2Fmain.js": 400, "%2e%2e%5cb%5cmain.js": 400, "/main.js": 400, "main.js%00": 400, "": 400,
		"link": 404, "none.js": 404, ".": 404, ".sidecar-install": 404,
	} {
		s.send("GET /serve?id=a&file="+file, "").expect(status)
		s.send("GET "+ticket+file, "").expect(404)
	}
	s.send("GET /serve?id=../..&file=token", "").expect(400)
	s.send("GET /serve?id=b&file=main.js", "").expect(404, "not enabled")
	s.send("GET /bootstrap.js?id=b", "").expect(404, "not enabled")
}

func TestATicketOpensOnePluginUntilItIsDisabled(t *testing.T) {
	s := start(t, t.TempDir())
	s.installEnabled("a", plugin("a", nil))
	s.installEnabled("b", plugin("b", nil))
	ticket := s.ticketPath("a")
	s.send("POST /a/enable", "").expect(200)
	s.send("PUT /a/config", "{}").expect(200)
	got := start(t, s.dir).send("GET "+ticket+"main.js", "", "Authorization", "", "Origin", "null", "Host", "elsewhere.example")
	if got.is("// a"); got.header.Get("Access-Control-Allow-Origin") != "*" {
		t.Errorf("no CORS: %v", got.header)
	}
	for _, forged := range []string{strings.Replace(ticket, "/a~", "/b~", 1), strings.Replace(ticket, "~", "~9", 1), ticket[:len(ticket)-2] + "/", "/files/a/"} {
		s.send("GET "+forged+"main.js", "").expect(404)
	}
	for _, change := range []string{"disable", "enable"} {
		s.send("POST /a/"+change, "").expect(200)
		s.send("GET "+ticket+"main.js", "").expect(404)
	}
}

func TestEveryOtherRouteIsGuarded(t *testing.T) {
	s := start(t, t.TempDir())
	s.installEnabled("a", plugin("a", nil))
	for _, route := range []string{
		"GET ", "GET /", "POST /install", "GET /a", "DELETE /a", "POST /a/disable", "GET /a/config", "PUT /a/update",
		"GET /serve?id=a&file=main.js", "GET /bootstrap.js?id=a", "GET /registry", "GET /registry/search?q=a", "GET /files",
	} {
		s.send(route, "", "Authorization", "").expect(401)
		s.send(route, "", "Origin", "null").expect(403)
		s.send(route, "", "Host", "elsewhere.example").expect(403)
	}
}

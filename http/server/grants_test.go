package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	erpPath = pluginsPath + "/com.example.erp"
	erpCall = `{"tool":"plugin_com_example_erp_get"}`
)

func erpGrant(digest, origin, folder string) string {
	return fmt.Sprintf(`{"digest":%q,"hosts":{"erp":{"origin":%q}},"folders":{"parts":%q},"secrets":{"key":{"value":"opensesame"}}}`, digest, origin, folder)
}

// withERP enables the plugin of grant.txtar, and returns the origin of a server that says whether it got the key.
func (s *site) withERP() (origin string) {
	s.add("testdata/grant.txtar")
	s.send("PUT", erpPath, `{"enabled":true}`).expect(s.t, 200, `"state":"needs_grant"`, "sidecar plugin grant com.example.erp --host erp=ORIGIN --folder parts=PATH")
	erp := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("X-Key") == "opensesame") }))
	s.t.Cleanup(erp.Close)
	return erp.URL
}

func (s *site) askForWrites() {
	path := filepath.Join(s.dataDir, "plugins", "com.example.erp", "plugin.json")
	manifest, err := os.ReadFile(path)
	must(s.t, err)
	must(s.t, os.WriteFile(path, []byte(strings.Replace(string(manifest), `"write": false`, `"write": true`, 1)), 0o644))
}

func TestAGrantOverHTTPIsForTheRequestThatWasShown(t *testing.T) {
	s := startSite(t, Config{})
	origin, parts := s.withERP(), t.TempDir()
	var shown, newer struct{ Digest string }
	s.send("GET", erpPath+"/grant", "").expect(t, 200, `"granted":false`, "Signs in to the ERP.").decode(t, &shown)
	s.askForWrites()
	s.send("PUT", erpPath+"/grant", erpGrant(shown.Digest, origin, parts)).expect(t, 409, "has changed")
	s.send("GET", erpPath+"/grant", "").expect(t, 200, `"revocable":false`).decode(t, &newer)

	for _, got := range []answer{
		s.send("PUT", erpPath+"/grant", erpGrant("", origin, parts)).expect(t, 400, "digest"),
		s.send("PUT", erpPath+"/grant", erpGrant(newer.Digest, origin, s.dataDir)).expect(t, 400, "data or state directory"),
		s.send("PUT", erpPath+"/grant", erpGrant(newer.Digest, origin, "parts")).expect(t, 400, "absolute"),
		s.send("PUT", erpPath+"/secrets/key", `{"value":opensesame}`).expect(t, 400),
		s.send("PUT", erpPath+"/secrets/opensesame", `{"value":"x"}`).expect(t, 400, "it has key"),
		s.send("PUT", erpPath+"/grant", erpGrant(newer.Digest, origin, parts)).expect(t, 200, `"granted":true`, `"set":true`),
		s.send("POST", invokePath, erpCall).expect(t, 200, `"said":"true"`),
		{body: s.auditTrail()},
	} {
		if strings.Contains(got.body, "opensesame") {
			t.Errorf("the secret is in %s", got.body)
		}
	}
	s.send("GET", pluginsPath+"/"+url.PathEscape(filepath.Join(s.dataDir, "plugins", "com.example.erp"))+"/grant", "").expect(t, 404)

	s.send("PUT", erpPath+"/grant", erpGrant(newer.Digest, s.URL(), parts)).expect(t, 200)
	s.send("POST", invokePath, erpCall).expect(t, 200, "own listener")
	s.send("DELETE", erpPath+"/grant", "").expect(t, 200, `"state":"needs_grant"`)
	s.send("POST", invokePath, erpCall).expect(t, 400)
}

func grantingAccess(v *visit) {
	origin, parts := v.site.withERP(), v.t.TempDir()
	v.enter("plugins/plugin/com.example.erp")
	v.Shows(".detail", "Needs a grant", "sidecar plugin grant", "Not granted")
	v.Screenshot("grant-needed")
	fill := func(folder string) {
		v.Type("#host-erp", origin)
		v.Type("#secret-key", "opensesame")
		v.Type("#folder-parts", folder)
	}
	v.Press("Review and grant…")
	v.Shows("dialog", "Looks up stock. <hr id=why>", "GET, HEAD, POST", "Signs in to the ERP.", "Reads drawings.", "Remembers the last order.")
	v.Type("#host-erp", origin)
	v.Type("#folder-parts", parts)
	v.site.askForWrites()
	v.Press("Grant")
	v.Shows("dialog .notice", "has changed")
	v.Press("Review again")
	v.Shows("dialog", "change and delete")

	fill("parts")
	v.Press("Grant")
	v.Shows("dialog .notice", "absolute path")
	v.Screenshot("grant-dialog")
	v.Replace("#folder-parts", parts)
	v.Press("Grant")
	v.Lacks("dialog")
	v.Shows(".access", origin, parts, "Change…")
	v.site.send("POST", invokePath, erpCall).expect(v.t, 200, `"said":"true"`)
	v.Shows(".detail", "Asks the ERP.")
	v.Screenshot("grant-given")

	v.Press("Change…")
	v.Holds("#host-erp", origin)
	v.Holds("#secret-key", "")
	v.Type("#secret-key", "another key")
	v.Press("Grant")
	v.Lacks("dialog")
	v.site.send("POST", invokePath, erpCall).expect(v.t, 200, `"said":"false"`)

	v.Press("Revoke…")
	v.Press("Revoke")
	v.Shows(".detail", "Needs a grant", "Not set")
	v.audited(`"event":"grant"`, 1)
	v.audited(`"event":"revoke"`, 1)
}

func aSuggestedPrivateAddress(v *visit) {
	origin := v.site.withERP()
	path := filepath.Join(v.site.dataDir, "plugins", "com.example.erp", "plugin.json")
	manifest, err := os.ReadFile(path)
	must(v.t, err)
	must(v.t, os.WriteFile(path, []byte(strings.Replace(string(manifest), `"readMethods"`, `"origin": "`+origin+`", "readMethods"`, 1)), 0o644))
	v.enter("plugins/plugin/com.example.erp")
	v.Press("Review and grant…")
	v.Shows("dialog", "The author suggests "+origin, "type it, or tick the box")
	v.Has("#host-erp:invalid")
	v.Type("#folder-parts", v.t.TempDir())
	v.Click("#private-erp")
	v.Press("Grant")
	v.Lacks("dialog")
	v.Shows(".access", origin, "private")
}

package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	pluginsPath = "/api/ai/extensions/plugins"
	addonsPath  = "/api/ai/extensions/addons"
	sessionPath = "/api/console/session"
	measure     = `{"tool":"plugin_com_example_shop_measure","input":{"count":3,"note":"confidential"}}`
)

func TestManagingPlugins(t *testing.T) {
	s := startSite(t, Config{})
	const spare, callSpare = pluginsPath + "/com.example.spare", `{"tool":"plugin_com_example_spare_run"}`
	const spareIs = `{"id":"com.example.spare","name":"Spare","version":"1.0.0",`
	s.send("GET", pluginsPath, "").expect(t, 200,
		`"enabled":true,"tools":0,"state":"not_loaded","error":"`, "no licence file",
		`{"id":"com.example.shop","name":"Shop","version":"1.2.0","enabled":true,"tools":2,"state":"enabled"`,
		spareIs+`"enabled":false,"tools":0,"state":"disabled"`)

	// Each change is in force before its answer.
	s.send("PUT", spare, `{"enabled":true}`).expect(t, 200, spareIs+`"enabled":true,"tools":1`)
	s.send("POST", invokePath, callSpare).expect(t, 200, `"result":1`)
	s.send("PUT", spare, `{"enabled":false}`).expect(t, 200, spareIs+`"enabled":false`)
	s.send("POST", invokePath, callSpare).expect(t, 400)
	s.send("DELETE", pluginsPath+"/com.example.shop", "").expect(t, 200, "left in place")
	s.send("POST", invokePath, measure).expect(t, 400)

	for _, body := range []string{``, `{}`, `{"enabled":"true"}`, `{"enabled":null}`, `[true]`} {
		s.send("PUT", spare, body).expect(t, 400)
	}
	for _, id := range []string{"com.example.none", "..%2Fplugins", "enabled.json"} {
		s.send("PUT", pluginsPath+"/"+id, `{"enabled":true}`).expect(t, 404)
		s.send("DELETE", pluginsPath+"/"+id, "").expect(t, 404)
	}

	list := filepath.Join(s.dataDir, "plugins", "enabled.json")
	must(t, os.WriteFile(list, []byte(`["com.example.shop",`), 0o644))
	s.send("PUT", spare, `{"enabled":true}`).expect(t, 409, "enabled.json:1")
	must(t, s.config.Extensions.Load(t.Context()))
	s.send("GET", "/api/console/overview", "").expect(t, 200, `"problems":["`, "enabled.json:1")
}

func TestConfiguringAPlugin(t *testing.T) {
	s := startSite(t, Config{})
	const path, call = pluginsPath + "/com.example.gear/config", `{"tool":"plugin_com_example_gear_run"}`
	s.send("GET", path, "").expect(t, 404)
	s.send("PUT", path, "{}").expect(t, 404)
	s.send("POST", pluginsPath, s.gearPackage("1.0.0", "index.js", s.dataDir)).expect(t, 201)
	s.send("GET", path, "").expect(t, 200, "{}")
	s.send("PUT", path, `{"gear":{"teeth":20}}`).expect(t, 200)
	s.send("PUT", pluginsPath+"/com.example.gear", `{"enabled":true}`).expect(t, 200)

	s.send("PUT", path, "\ufeff"+`{"gear":{"teeth":31},"id":12345678901234567890}`).expect(t, 200, "12345678901234567890")
	s.send("POST", invokePath, call).expect(t, 200, `"result":31`)
	for body, reason := range map[string]string{``: "JSON object", `[]`: "JSON object", `{"a":`: "line 1", `{}`: "activate failed"} {
		s.send("PUT", path, body).expect(t, 400, reason)
	}
	s.send("GET", path, "").expect(t, 200, `"teeth":31`)
	if trail := s.auditTrail(); strings.Count(trail, `"event":"configure","interface":"http","who":"owner"`) != 2 || strings.Contains(trail, "teeth") {
		t.Errorf("the audit log is\n%s", trail)
	}
}

func TestInstallingAPackage(t *testing.T) {
	s := startSite(t, Config{})
	s.send("POST", pluginsPath, "no archive").expect(t, 400, "not a ZIP")
	s.send("POST", pluginsPath, s.gearPackage("1.0.0", "index.js", t.TempDir())).expect(t, 400, "key trust")
	s.send("POST", pluginsPath, s.gearPackage("1.0.0", "index.js", s.dataDir)).expect(t, 201, `"version":"1.0.0","enabled":false`)
	s.send("PUT", pluginsPath+"/com.example.gear", `{"enabled":true}`).expect(t, 200)
	s.send("POST", pluginsPath, s.gearPackage("2.0.0", "empty.js", s.dataDir)).expect(t, 400, "exports no aiTools function")
	body, form := formWithFile(t, s.gearPackage("3.0.0", "index.js", s.dataDir))
	s.send("POST", pluginsPath, body, "Content-Type", form).expect(t, 200, `"version":"3.0.0","enabled":true,"tools":1`, `"replaced":"1.0.0"`)
	s.send("POST", pluginsPath, strings.Replace(body, `name="file"`, `name="zip"`, 1), "Content-Type", form).expect(t, 400, "no field")
	if trail := s.auditTrail(); strings.Count(trail, `"event":"install","interface":"http"`) != 2 {
		t.Errorf("the audit log is\n%s", trail)
	}
}

func TestManagingAddons(t *testing.T) {
	s := startSite(t, Config{})
	const call = `{"tool":"aamio_addon_notes_read"}`
	s.send("GET", addonsPath, "").expect(t, 200, `"id":"notes"`, `"state":"disabled"`)
	s.send("PUT", addonsPath+"/notes", `{"enabled":true}`).expect(t, 200, `"enabled":true,"tools":1`)
	s.send("POST", invokePath, call).expect(t, 200, `"ok":true`)
	s.send("PUT", addonsPath+"/notes", `{"enabled":false}`).expect(t, 200, `"enabled":false`)
	s.send("POST", invokePath, call).expect(t, 400)
	s.send("PUT", addonsPath+"/nodes", `{"enabled":true}`).expect(t, 404)
	if trail := s.auditTrail(); !strings.Contains(trail, `"kind":"addon","subject":"notes","detail":"1.0.0 sha256:`) {
		t.Errorf("the audit log lacks the digest that was enabled:\n%s", trail)
	}
}

func TestMetricsFollowCallsAndCrashes(t *testing.T) {
	s := startSite(t, Config{Version: "1.0"})
	s.send("POST", invokePath, measure).expect(t, 200)
	s.send("POST", invokePath, measure).expect(t, 200)
	s.send("POST", invokePath, `{"tool":"plugin_com_example_shop_measure"}`).expect(t, 200, "InvalidToolArguments")
	s.send("GET", "/metrics", "").expect(t, 200,
		`sidecar_tool_calls_total{plugin="com.example.shop",tool="plugin_com_example_shop_measure",outcome="ok"} 2`+"\n",
		`sidecar_tool_calls_total{plugin="com.example.shop",tool="plugin_com_example_shop_measure",outcome="invalid"} 1`+"\n",
		`sidecar_tool_call_duration_seconds_bucket{plugin="com.example.shop",le="+Inf"} 3`+"\n",
		`sidecar_plugin_up{plugin="com.example.shop"} 1`, `sidecar_plugin_up{plugin="com.example.broken"} 0`,
		`sidecar_plugin_pending_calls{plugin="com.example.shop"} 0`, `sidecar_plugin_memory_bytes{plugin="com.example.shop"} `,
		`sidecar_build_info{version="1.0"} 1`)

	worker, err := os.FindProcess(s.config.Extensions.Plugin("com.example.shop").PID)
	if err != nil || worker.Pid == 0 {
		t.Fatalf("there is no worker: %v", err)
	}
	must(t, worker.Kill())
	eventually(t, "the crash is counted", func() bool {
		return strings.Contains(s.send("GET", "/metrics", "").body, `sidecar_plugin_crashes_total{plugin="com.example.shop"} 1`)
	})
}

func TestLabelsStayText(t *testing.T) {
	var text strings.Builder
	e := newExposition(&text)
	e.sample("up", 1, "plugin", "a\"} 9\nforged{b=\"\\\xff\x1b")
	must(t, e.Flush())
	if want := `up{plugin="a\"} 9\\nforged{b=\"\\` + "\uFFFD" + `\\u001b"} 1` + "\n"; text.String() != want {
		t.Errorf("got %s, want %s", &text, want)
	}
}

func TestTheAuditLogNamesWhoAndNoSecret(t *testing.T) {
	s := startSite(t, Config{})
	info, bridge := s.newBridgeToken(`{}`)
	s.send("POST", invokePath, measure, bridge...).expect(t, 200, "confidential")
	s.send("DELETE", "/api/ai/bridge/tokens/"+info.ID, "").expect(t, 200)
	session := s.signIn(ownerToken)
	s.send("PUT", pluginsPath+"/com.example.spare", `{"enabled":true}`, session...).expect(t, 200)
	s.send("PUT", pluginsPath+"/com.example.none", `{"enabled":true}`).expect(t, 404)

	trail := s.auditTrail()
	for _, want := range []string{
		`"event":"issue_token","interface":"http","who":"owner","kind":"token","subject":"` + info.ID,
		`"event":"call","interface":"http","who":"bridge:` + info.ID + `","kind":"plugin","subject":"com.example.shop"`,
		`"event":"revoke_token"`, `"event":"sign_in"`,
		`"event":"enable","interface":"http","who":"owner:console","kind":"plugin","subject":"com.example.spare"`,
	} {
		if !strings.Contains(trail, want) {
			t.Errorf("no %s in\n%s", want, trail)
		}
	}
	for _, absent := range []string{"confidential", "com.example.none", ownerToken, bridge[1][len("Bearer "):], session[1][len("Bearer "):]} {
		if strings.Contains(trail, absent) {
			t.Errorf("%s is in\n%s", absent, trail)
		}
	}
}

// signIn returns the header of a new session.
func (s *running) signIn(secret string) []string {
	s.t.Helper()
	var session struct{ Token string }
	s.send("POST", sessionPath, "", "Authorization", "Bearer "+secret).expect(s.t, 200).decode(s.t, &session)
	return []string{"Authorization", "Bearer " + session.Token}
}

func TestALinkSignsInOnce(t *testing.T) {
	s := start(t, Config{})
	_, code, _ := strings.Cut(s.ConsoleLink(), "/#code=")
	byCode := []string{"Authorization", "Bearer " + code}
	s.send("GET", actionsPath, "", byCode...).expect(t, 401)
	s.send("POST", sessionPath, "", append(byCode, "Origin", "http://other.invalid")...).expect(t, 403)
	session := s.signIn(code)
	s.send("GET", "/api/console/overview", "", session...).expect(t, 200)

	_, bridge := s.newBridgeToken(`{}`)
	for _, refused := range [][]string{byCode, session, bridge, {"Authorization", ""}} {
		s.send("POST", sessionPath, "", refused...).expect(t, 401)
	}
	s.send("DELETE", sessionPath, "", session...).expect(t, 200)
	s.send("GET", "/api/console/overview", "", session...).expect(t, 401)
}

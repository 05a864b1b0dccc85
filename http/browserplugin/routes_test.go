package browserplugin_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/internal/archive"
)

func TestLifecycle(t *testing.T) {
	s := start(t, t.TempDir())
	s.send("GET ", "").is("[]")
	s.install(plugin("a", object{"custom": json.RawMessage("12345678901234567890")})).
		expect(201, `"message":`, `"plugin":{"id":"a"`, `"custom":12345678901234567890`, `"state":"installed","enabled":false,"version":"1.2.3"`, `"errorCount":0`)
	s.install(plugin("a", nil)).expect(409, "already installed")
	for range 2 {
		s.send("POST /a/enable", "").expect(200, `"message":`)
	}
	start(t, s.dir).send("GET /", "").expect(200, `[{"id":"a"`, `"state":"enabled","enabled":true`)
	for range 2 {
		s.send("POST /a/disable", "").expect(200, `"message":`)
	}
	s.send("GET /a", "").expect(200, `"state":"disabled","enabled":false`)
	s.send("PUT /a/config", `{"old":1}`).expect(200)
	s.send("DELETE /a", "").expect(200, `"message":`)
	for _, route := range []string{
		"GET /a", "DELETE /a", "POST /a/enable", "POST /a/disable", "GET /a/config", "PUT /a/config", "PATCH /a/update",
		"GET /bootstrap.js?id=a", "GET /serve?id=a&file=main.js", "DELETE /..", "DELETE /%2e%2e", "DELETE /.@installs",
	} {
		s.send(route, "").expect(404)
	}
	if _, err := os.Stat(filepath.Join(s.dir, "storage/plugins/a")); err == nil {
		t.Error("the folder is still there")
	}
	s.install(plugin("a", nil)).expect(201)
	s.send("GET /a/config", "").is("{}")
}

func TestAZipFromWindowsInstalls(t *testing.T) {
	s := start(t, t.TempDir())
	saved := "\ufeff" + strings.ReplaceAll(manifest("a", object{"main": `.\dist\my main#1.js`}), "\n", "\r\n")
	s.installEnabled("a", files{`a\manifest.json`: saved, `a\dist\my main#1.js`: "code"})
	s.send("GET /bootstrap.js?id=a", "").expect(200, "/dist/my%20main%231.js")
	s.send("GET "+s.ticketPath("a")+"dist/my%20main%231.js", "").is("code")
}

func TestRefusedUploadsLeaveNothing(t *testing.T) {
	s := start(t, t.TempDir())
	for cause, content := range map[string]files{
		"worker plugin":           {"plugin.json": "{}", "index.js": ""},
		"no manifest.json":        {"a/b/manifest.json": manifest("a", nil)},
		"escapes":                 {"manifest.json": manifest("a", nil), "main.js": "", "../x": ""},
		"line 1":                  {"manifest.json": "{,}"},
		"over the limit":          {"manifest.json": strings.Repeat(" ", 1<<20+1)},
		"not in the archive":      {"manifest.json": manifest("a", nil)},
		"more than dots":          plugin("..", nil),
		"of a-z":                  plugin("a/../b", nil),
		"name of a route":         plugin("registry", nil),
		"three numbers":           plugin("a", object{"version": "1.2.3.4"}),
		"author must be a string": plugin("a", object{"author": 1}),
		"main: the path":          plugin("a", object{"main": "../main.js"}),
		"file:downloads":          plugin("a", object{"permissions": []string{"file:delete"}}),
		"missing dependency b":    plugin("a", object{"dependencies": []string{"b"}}),
		"not a version range":     plugin("a", object{"dependencies": object{"b": "newest!"}}),

		`"details":["name: is required","engines.cadcam: is required","permissions: is required`: plugin("a", object{"name": " ", "engines": nil, "permissions": nil}),
	} {
		s.install(content).expect(400, cause)
	}
	s.upload(plugin("a", nil).Zip(t)[:100]).expect(400, "truncated")
	s.send("POST /install", "{}").expect(400, "multipart")
	s.upload(make([]byte, archive.MaxPacked+1)).expect(413, "50 MiB")
	crowd := plugin("a", nil)
	for i := range archive.MaxFiles {
		crowd[strconv.Itoa(i)] = ""
	}
	s.install(crowd).expect(413, "10,000")
	if left, _ := os.ReadDir(s.dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestDependencies(t *testing.T) {
	s := start(t, t.TempDir())
	needs := func(id, versions string) object { return object{"dependencies": object{id: versions}} }
	update := func(changes object) answer {
		return s.send("PUT /base/update", `{"manifest":`+manifest("base", changes)+`}`)
	}
	s.install(plugin("base", nil)).expect(201)
	s.install(plugin("top", needs("base", "^2.0.0"))).expect(400, "version 1.2.3 is installed")
	s.install(plugin("top", needs("base", "^1.1"))).expect(201)
	s.send("DELETE /base", "").expect(409, "delete top")
	s.send("POST /top/enable", "").expect(409, "depends on base")
	update(needs("top", "*")).expect(400, "cycle")
	update(object{"version": "2.0.0"}).expect(409, "range in top")
	update(object{"version": "1.9.0"}).expect(200)
	s.send("POST /base/enable", "").expect(200)
	s.send("POST /top/enable", "").expect(200)
	s.send("POST /base/disable", "").expect(409, "disable top")
	update(nil).expect(409, "disable top")
	for _, route := range []string{"POST /top/disable", "POST /base/disable", "DELETE /top", "DELETE /base"} {
		s.send(route, "").expect(200)
	}
}

func TestUpdate(t *testing.T) {
	s := start(t, t.TempDir())
	s.installEnabled("a", plugin("a", nil))
	s.send("PATCH /a/update", `{"config":{"x":1}}`).expect(200, `"state":"enabled"`)
	for cause, body := range map[string]string{
		"must stay a":        `{"manifest":` + manifest("b", nil) + `}`,
		"not in the archive": `{"manifest":` + manifest("a", object{"main": "other.js"}) + `}`,
		"id: is required":    `{"manifest":{},"config":{"x":2}}`,
		"must be an object":  `{"manifest":` + manifest("a", nil) + `,"config":[]}`,
		"ends too soon":      `{`,
	} {
		s.send("PUT /a/update", body).expect(400, cause, `"details":["`)
	}
	s.send("GET /a", "").expect(200, `"state":"enabled"`)
	s.send("PUT /a/update", `{"manifest":`+manifest("a", object{"version": "2.0.0"})+`}`).expect(200, `"state":"installed","enabled":false,"version":"2.0.0"`)
	s.send("GET /a/config", "").is(`{"x":1}`)
}

func TestRegistry(t *testing.T) {
	s := start(t, t.TempDir())
	s.send("GET /registry", "").is("[]")
	files{
		"1/manifest.json": manifest("nest", object{"author": "ÉCOLE"}), "2/manifest.json": "\ufeff" + manifest("gear", object{"icon": "g.svg"}),
		"broken/manifest.json": "{", "empty/notes.txt": "", "README": "",
	}.Write(t, filepath.Join(s.dir, "plugins-registry"))
	for path, want := range map[string]string{
		"": "gear nest ", "/search?q=GEA": "gear ", "/search?q=%C3%A9cole": "nest ", "/search?q=script": "gear nest ", "/search?q=.*": "",
	} {
		var offers []struct{ ID string }
		must(t, json.Unmarshal([]byte(s.send("GET /registry"+path, "").expect(200, "[").body), &offers))
		var got strings.Builder
		for _, offer := range offers {
			got.WriteString(offer.ID + " ")
		}
		if got.String() != want {
			t.Errorf("%q gave %q", path, got.String())
		}
	}
	s.send("GET /registry/gear", "").expect(200, `"icon":"g.svg"`)
	s.send("GET /registry/broken", "").expect(404)
	s.send("GET /registry/search?q=%20", "").expect(400)
}

func TestOneDamagedRecordHidesNoOtherPlugin(t *testing.T) {
	s := start(t, t.TempDir())
	s.installEnabled("a", plugin("a", nil))
	s.installEnabled("b", plugin("b", nil))
	files{"storage/plugins/.@installs/a.json": "{"}.Write(t, s.dir)
	s.send("GET /", "").expect(200, `"state":"error"`, `"errorCount":1,"lastError":`, `"state":"enabled"`)
	s.send("DELETE /b", "").expect(200)
}

package server

import (
	"maps"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/pluginhost/pluginhost/assistant/chat"
	"github.com/pluginhost/pluginhost/assistant/chat/modeltest"
)

type operation struct {
	// Security is nil where the default, the owner's token, applies.
	Security    []map[string]any
	RequestBody struct{ Content map[string]any }
	Responses   map[string]struct {
		Ref     string `json:"$ref"`
		Content map[string]any
	}
}

// described holds a running site against the description that it serves.
type described struct {
	*site
	t       *testing.T
	router  *chi.Mux
	paths   map[string]map[string]operation
	schemas *jsonschema.Compiler
}

func describedSite(t *testing.T, config Config) *described {
	d := &described{site: startSite(t, config), t: t, schemas: jsonschema.NewCompiler()}
	d.router = d.routes()
	served := d.send("GET", "/api/openapi.json", "").expect(t, 200)
	served.decode(t, &struct{ Paths any }{&d.paths})
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(served.body))
	must(t, err)
	must(t, d.schemas.AddResource("mem:///openapi.json", document))
	return d
}

// template is a route of chi as OpenAPI spells it.
func template(route string) string {
	if route != "/" {
		route = strings.TrimSuffix(route, "/")
	}
	return strings.Replace(route, "*", "{path}", 1)
}

func (d *described) operations() map[string]operation {
	all := map[string]operation{}
	for path, methods := range d.paths {
		for method, op := range methods {
			all[strings.ToUpper(method)+" "+path] = op
		}
	}
	return all
}

func (d *described) validate(pointer, text string) {
	d.t.Helper()
	schema, err := d.schemas.Compile("mem:///openapi.json" + pointer + "/schema")
	must(d.t, err)
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	must(d.t, err)
	if err := schema.Validate(value); err != nil {
		d.t.Errorf("%v\nin %.1000s", err, text)
	}
}

// check makes a request, holds it and its answer against their operation, and names that.
func (d *described) check(status int, method, path, body string, headers ...string) (got answer, name string) {
	d.t.Helper()
	got = d.send(method, path, body, headers...).expect(d.t, status)
	bare, _, _ := strings.Cut(path, "?")
	route := template(d.router.Find(chi.NewRouteContext(), method, bare))
	op := d.paths[route][strings.ToLower(method)]
	pointer := "#/paths/" + url.PathEscape(strings.ReplaceAll(route, "/", "~1")) + "/" + strings.ToLower(method)
	if op.RequestBody.Content["application/json"] != nil && status < 300 {
		d.validate(pointer+"/requestBody/content/application~1json", body)
	}
	key := strconv.Itoa(status)
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		key = "default"
	}
	response, listed := op.Responses[key]
	media, _, _ := mime.ParseMediaType(got.header.Get("Content-Type"))
	pointer += "/responses/" + key + "/content/" + strings.Replace(media, "/", "~1", 1)
	switch {
	case !listed:
		d.t.Errorf("%s %s: status %d is not described", method, route, status)
	case response.Ref != "":
		d.validate(response.Ref+"/content/application~1json", got.body)
	case got.body == "" || response.Content["*/*"] != nil:
	case response.Content[media] == nil:
		d.t.Errorf("%s %s: %s is not described", method, route, media)
	case media == "application/json":
		d.validate(pointer, got.body)
	case media == "text/event-stream":
		for line := range strings.Lines(got.body) {
			if data, isData := strings.CutPrefix(line, "data:"); isData {
				d.validate(pointer, data)
			}
		}
	}
	return got, method + " " + route
}

func TestOpenAPIDescribesTheRouterAndItsGuards(t *testing.T) {
	d := describedSite(t, Config{})
	routed := map[string]bool{}
	must(t, chi.Walk(d.router, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		routed[method+" "+template(strings.Replace(route, "/mcp/", "/mcp", 1))] = true
		return nil
	}))
	if diff := cmp.Diff(slices.Sorted(maps.Keys(routed)), slices.Sorted(maps.Keys(d.operations()))); diff != "" {
		t.Fatalf("-router +openapi.json:\n%s", diff)
	}

	_, bridge := d.newBridgeToken(`{}`)
	for name, op := range d.operations() {
		method, path, _ := strings.Cut(strings.NewReplacer("{", "", "}", "").Replace(name), " ")
		_, guarded := op.Responses["default"]
		public := op.Security != nil && len(op.Security) == 0
		forBridge := slices.ContainsFunc(op.Security, func(scheme map[string]any) bool { return scheme["bridgeToken"] != nil })
		for _, probe := range []struct {
			headers []string
			status  int
			refused bool
		}{
			{[]string{"Authorization", ""}, 401, !public},
			{bridge, 401, !public && !forBridge},
			{[]string{"Host", "other.invalid"}, 403, guarded},
			{[]string{"Origin", "http://other.invalid"}, 403, guarded},
		} {
			if probe.refused {
				d.check(probe.status, method, path, "", probe.headers...)
			} else if got := d.send(method, path, "", probe.headers...); got.status == probe.status {
				t.Errorf("%s with %s: %s", name, probe.headers[0], got.body)
			}
		}
	}
}

func TestOpenAPIDescribesRealAnswers(t *testing.T) {
	model := modeltest.Start(t, modeltest.Calls("plugin_com_example_shop_measure", `{"count":1}`), modeltest.Text("One."), modeltest.Thinking("Hm"))
	d := describedSite(t, Config{Model: model.Client()})
	untried := d.operations()
	try := func(status int, request, body string, headers ...string) answer {
		t.Helper()
		method, path, _ := strings.Cut(request, " ")
		got, name := d.check(status, method, path, body, headers...)
		if status < 300 {
			delete(untried, name)
		}
		return got
	}

	try(200, "POST "+invokePath, measure)
	try(400, "POST "+invokePath, `{}`)
	try(200, "POST /api/ai/calls/stream", measure)
	try(200, "POST /api/ai/chat/stream", `{"message":"Measure one."}`)
	try(404, "POST /api/ai/chat/stream", `{"message":"Again.","sessionId":"gone"}`)
	asked := d.beginTurn("/api/ai/calls/stream", `{"tool":"plugin_com_example_shop_save"}`).until(chat.PermissionRequest)
	reply := `{"sessionId":"` + asked.SessionID + `","requestId":"` + asked.RequestID + `","decision":"reject"}`
	try(200, "POST /api/ai/permission/reply", reply)
	try(404, "POST /api/ai/permission/reply", reply)

	var started struct{ SessionID string }
	try(404, "POST /api/console/chat", `{"retry":true,"sessionId":"gone"}`)
	try(202, "POST /api/console/chat", `{"message":"Think."}`).decode(t, &started)
	try(200, "GET /api/console/transcripts/"+started.SessionID+"?after=0", "")
	try(404, "GET /api/console/transcripts/gone", "")
	try(200, "POST /api/console/transcripts/"+started.SessionID+"/stop", "")
	try(202, "POST /api/console/calls", measure)

	var made struct{ Info struct{ ID string } }
	try(200, "POST /api/ai/bridge/tokens", `{"name":"lathe","days":2}`).decode(t, &made)
	try(200, "GET /api/ai/bridge/tokens", "")
	try(200, "DELETE /api/ai/bridge/tokens/"+made.Info.ID, "")
	try(404, "DELETE /api/ai/bridge/tokens/"+made.Info.ID, "")

	mcp := []string{"Content-Type", "application/json", "Accept", "application/json, text/event-stream"}
	hello := try(200, "POST /mcp", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`, mcp...)
	mcp = append(mcp, "Mcp-Session-Id", hello.header.Get("Mcp-Session-Id"))
	try(202, "POST /mcp", `{"jsonrpc":"2.0","method":"notifications/initialized"}`, mcp...)
	try(204, "DELETE /mcp", "", mcp...)
	try(404, "GET /mcp", "", mcp...)
	delete(untried, "GET /mcp") // its success is a stream with no end

	upload, form := d.rulerUpload()
	try(201, "POST /api/plugins/install", upload, "Content-Type", form)
	try(409, "POST /api/plugins/install", upload, "Content-Type", form)
	try(200, "POST /api/plugins/ruler/enable", "")
	for _, request := range []string{"POST /api/plugins/ruler/config", "PUT /api/plugins/ruler/config", "PUT /api/plugins/ruler/update", "PATCH /api/plugins/ruler/update"} {
		try(200, request, `{"config":{}}`)
		try(400, request, `[]`)
	}
	try(200, "GET "+regexp.MustCompile(`/api/plugins/files/[^"]+main\.js`).FindString(try(200, "GET /api/plugins/bootstrap.js?id=ruler", "").body), "")
	try(200, "GET "+addonsPath+"/"+url.PathEscape(d.addonDir("addon")), "")
	try(200, "PUT "+addonsPath+"/notes", `{"enabled":true}`)

	for _, path := range []string{
		"/", "/console.js", "/console.css", "/icon.svg", "/api/health", "/api/ready", "/metrics", "/api/openapi.json", actionsPath,
		pluginsPath, pluginsPath + "/com.example.shop/log", addonsPath, "/api/console/overview", "/api/console/tools", "/api/console/calls",
		"/api/plugins", "/api/plugins/ruler", "/api/plugins/ruler/config", "/api/plugins/serve?id=ruler&file=main.js",
		"/api/plugins/registry", "/api/plugins/registry/ruler", "/api/plugins/registry/search?q=rule",
	} {
		try(200, "GET "+path, "")
	}
	try(200, "HEAD /api/health", "")
	try(200, "HEAD /api/ready", "")
	try(304, "GET "+actionsPath, "", "If-None-Match", "*")
	try(200, "POST /api/plugins/ruler/disable", "")
	try(200, "DELETE /api/plugins/ruler", "")
	try(404, "GET /api/plugins/ruler", "")
	try(200, "PUT "+pluginsPath+"/com.example.spare", `{"enabled":true}`)
	upload, form = formWithFile(t, d.gearPackage("1.0.0", "index.js", d.dataDir))
	try(201, "POST "+pluginsPath, upload, "Content-Type", form)
	try(200, "PUT "+pluginsPath+"/com.example.gear/config", `{"gear":{}}`)
	try(200, "GET "+pluginsPath+"/com.example.gear/config", "")
	try(200, "PUT "+pluginsPath+"/com.example.gear/limits", `{"toolTimeout":"2m","memoryMB":512}`).expect(t, 200, `"own":{"toolTimeout":"2m0s","memoryMB":512}`)
	try(400, "PUT "+pluginsPath+"/com.example.gear/limits", `{"toolTimeout":30}`).expect(t, 400, "with its unit")
	try(400, "PUT "+pluginsPath+"/com.example.gear/limits", "")
	try(200, "GET "+pluginsPath+"/com.example.gear/limits", "").expect(t, 200, `"maxPending":64`)
	try(200, "PUT "+pluginsPath+"/com.example.spare/tools/run", `{"enabled":false}`).expect(t, 200, `"disabledTools":["run"]`)
	try(404, "PUT "+pluginsPath+"/com.example.spare/tools/walk", `{"enabled":false}`)
	try(200, "GET "+addonsPath+"/notes/log", "")
	d.add("testdata/grant.txtar")
	var review struct{ Digest string }
	try(200, "GET "+erpPath+"/grant", "").decode(t, &review)
	try(409, "PUT "+erpPath+"/grant", `{"digest":"another"}`)
	try(200, "PUT "+erpPath+"/grant", erpGrant(review.Digest, "http://127.0.0.1:1", t.TempDir()))
	try(200, "PUT "+erpPath+"/secrets/key", `{"value":"opensesame"}`)
	try(200, "DELETE "+erpPath+"/grant", "")
	try(200, "DELETE "+pluginsPath+"/com.example.spare", "")
	try(404, "DELETE "+pluginsPath+"/com.example.none", "")
	try(200, "POST "+sessionPath, "")
	try(200, "DELETE "+sessionPath, "")

	if len(untried) > 0 {
		t.Errorf("no success was checked for %q", slices.Sorted(maps.Keys(untried)))
	}
}

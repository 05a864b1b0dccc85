package browserplugin_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"maps"
	"mime/multipart"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/http/browserplugin"
	"github.com/pluginhost/pluginhost/http/server"
	"github.com/pluginhost/pluginhost/http/token"
	"github.com/pluginhost/pluginhost/internal/archive/archivetest"
)

type (
	files  = archivetest.Files
	object = map[string]any
)

const ownerToken = "owner-token-of-the-tests"

var must = archivetest.Must

// sidecar is the real server, with its guards, on a loopback port.
type sidecar struct {
	t        *testing.T
	url, dir string
}

func start(t *testing.T, dir string, allowOrigins ...string) sidecar {
	t.Helper()
	logger := slog.New(slog.DiscardHandler)
	s, err := server.Listen(server.Config{
		Address: "127.0.0.1:0", Token: server.Token{Secret: ownerToken}, AllowOrigins: allowOrigins, Logger: logger,
		Catalog: catalog.New(nil), BridgeTokens: token.New(t.TempDir()), BrowserPlugins: browserplugin.Open(dir, nil, logger),
	})
	must(t, err)
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- s.Serve(ctx) }()
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		stop()
		must(t, <-served)
	})
	return sidecar{t, s.URL() + "/api/plugins", dir}
}

type answer struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

// send makes the owner's request, such as "GET /serve", unless headers (names and values in turn) say otherwise.
func (s sidecar) send(route, body string, headers ...string) answer {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	must(s.t, err)
	request.Header.Set("Authorization", "Bearer "+ownerToken)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	must(s.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	must(s.t, err)
	return answer{s.t, response.StatusCode, response.Header, string(content)}
}

func (s sidecar) upload(archive []byte) answer {
	s.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(s.t, form.WriteField("note", "another field comes first"))
	field, err := form.CreateFormFile("file", "plugin.zip")
	must(s.t, err)
	_, err = field.Write(archive)
	must(s.t, err)
	must(s.t, form.Close())
	return s.send("POST /install", body.String(), "Content-Type", form.FormDataContentType())
}

func (s sidecar) install(content files) answer {
	s.t.Helper()
	return s.upload(content.Zip(s.t))
}

func (s sidecar) installEnabled(id string, content files) {
	s.t.Helper()
	s.install(content).expect(201)
	s.send("POST /"+id+"/enable", "").expect(200)
}

// ticketPath is the folder that bootstrap.js imports from, with its final slash.
func (s sidecar) ticketPath(id string) string {
	s.t.Helper()
	return regexp.MustCompile(`/files/[^/]+/`).FindString(s.send("GET /bootstrap.js?id="+id, "").expect(200).body)
}

func (a answer) expect(status int, fragments ...string) answer {
	a.t.Helper()
	if status >= 400 {
		fragments = append(fragments, `{"error":"`)
	}
	if a.status != status {
		a.t.Fatalf("status %d, want %d: %.500s", a.status, status, a.body)
	}
	for _, fragment := range fragments {
		if !strings.Contains(a.body, fragment) {
			a.t.Fatalf("no %s in %.2000s", fragment, a.body)
		}
	}
	return a
}

func (a answer) is(body string) {
	a.t.Helper()
	if a.expect(200).body != body {
		a.t.Fatalf("got %s, want %s", a.body, body)
	}
}

// manifest is a valid one with changes. A nil value takes a field out.
func manifest(id string, changes object) string {
	fields := object{
		"id": id, "name": "Name", "version": "1.2.3", "description": "Description", "author": "Author",
		"main": "main.js", "engines": object{"cadcam": "^1.0.0"}, "permissions": []string{},
	}
	maps.Copy(fields, changes)
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	text, _ := json.MarshalIndent(fields, "", "  ")
	return string(text)
}

func plugin(id string, changes object) files {
	return files{"manifest.json": manifest(id, changes), "main.js": "// " + id}
}

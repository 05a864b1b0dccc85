package server

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/http/token"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

const ownerToken = "owner-token-of-the-tests"

// running is a server on a loopback port, which stops with its test.
type running struct {
	*Server
	t testing.TB
	// shutDown stops the server and waits for it. A second call is safe.
	shutDown func()
}

// start fills in the address, the token, a silent logger and, if there is none, a catalog of echo tools.
func start(t testing.TB, config Config) *running {
	t.Helper()
	config.Address, config.Token.Secret, config.Logger = "127.0.0.1:0", ownerToken, slog.New(slog.DiscardHandler)
	if config.Catalog == nil {
		config.Catalog = catalogOf(echoTool("echo", pluginsdk.Read), echoTool("save", pluginsdk.Write))
	}
	if config.BridgeTokens == nil {
		config.BridgeTokens = token.New(t.TempDir())
	}
	s, err := Listen(config)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- s.Serve(ctx) }()
	shutDown := sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Errorf("Serve: %v", err)
		}
	})
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		shutDown()
	})
	return &running{Server: s, t: t, shutDown: shutDown}
}

func catalogOf(tools ...*catalog.Tool) *catalog.Catalog {
	c := catalog.New(nil)
	c.Set(catalog.Plugin, tools)
	return c
}

func echoTool(name string, kind pluginsdk.ToolKind) *catalog.Tool {
	parameters := []byte(`{"type":"object"}`)
	return &catalog.Tool{
		Name: name, Description: "Returns the arguments of " + name + ".", Kind: kind, Parameters: parameters, Schema: schema.New(parameters),
		Origin: catalog.Plugin, Owner: "com.example." + name,
		Run: func(_ context.Context, arguments []byte) (catalog.Result, error) {
			return catalog.Result{JSON: arguments, Outcome: catalog.OK}, nil
		},
	}
}

type answer struct {
	status int
	header http.Header
	body   string
}

// request is the owner's, unless headers, which are names and values in turn, say otherwise.
func (s *running) request(method, path, body string, headers ...string) *http.Request {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL()+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+ownerToken)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	return request
}

// send makes a request and reads its whole answer.
func (s *running) send(method, path, body string, headers ...string) answer {
	s.t.Helper()
	response, err := http.DefaultClient.Do(s.request(method, path, body, headers...))
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return answer{response.StatusCode, response.Header, string(content)}
}

// expect fails the test unless the answer has the status and holds each fragment.
func (a answer) expect(t testing.TB, status int, fragments ...string) answer {
	t.Helper()
	if a.status != status {
		t.Fatalf("status %d, want %d: %.500s", a.status, status, a.body)
	}
	for _, fragment := range fragments {
		if !strings.Contains(a.body, fragment) {
			t.Fatalf("no %q in %.2000s", fragment, a.body)
		}
	}
	return a
}

func (a answer) decode(t testing.TB, v any) {
	t.Helper()
	if err := json.Unmarshal([]byte(a.body), v); err != nil {
		t.Fatalf("%v in %.500s", err, a.body)
	}
}

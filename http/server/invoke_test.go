package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"
)

const invokePath = "/api/ai/actions/invoke"

func TestInvokePassesBytesThrough(t *testing.T) {
	s := start(t, Config{})
	for body, result := range map[string]string{
		`{"tool":"echo","input":{"z":12345678901234567890,"a":"ä🔧<"}}`: `{"z":12345678901234567890,"a":"ä🔧<"}`,
		`{"input":{"n":1},"projectId":{"tool":"save"},"tool":"echo"}`:  `{"n":1}`,
		"\ufeff{ \"t\\u006fol\" : \"\\u0065cho\" }\r\n":                `{}`,
		`{"tool":"echo","input":null}`:                                 `{}`,
	} {
		want := `{"tool":"echo","action":"run","result":` + result + `}`
		if got := s.send("POST", invokePath, body).expect(t, 200); got.body != want {
			t.Errorf("%s gave %s, want %s", body, got.body, want)
		}
	}
}

func TestInvokeRefusals(t *testing.T) {
	s := start(t, Config{})
	for body, reason := range map[string]string{
		``:                            "not an object",
		`[]`:                          "not an object",
		`{}`:                          "is missing",
		`{"tool":7}`:                  "not a string",
		`{"tool":"echo",}`:            "invalid character",
		`{"tool":"echo","input":{"a"`: "unexpected EOF",
		`{"tool":"echo"}{}`:           "more after",
		`{"tool":"nope"}`:             "unknown tool",
		`{"tool":"save"}`:             "approval",
	} {
		s.send("POST", invokePath, body).expect(t, 400, `{"message":`, reason)
	}
}

func TestBodiesAreBounded(t *testing.T) {
	for _, declared := range []int64{maxBody + 1, -1} {
		request := httptest.NewRequest(http.MethodPost, invokePath, bytes.NewReader(make([]byte, maxBody+1)))
		request.ContentLength = declared
		recorder := httptest.NewRecorder()
		if _, ok := readBody(recorder, request); ok || recorder.Code != http.StatusRequestEntityTooLarge {
			t.Errorf("with length %d: status %d", declared, recorder.Code)
		}
	}
}

func TestListActions(t *testing.T) {
	s := start(t, Config{})
	want := `{"tools":[{"id":"echo","description":"Returns the arguments of echo.","kind":"read",` +
		`"actions":[{"id":"echo.run","name":"run","kind":"read"}],"parameters":{"type":"object"}}]}`
	for query, want := range map[string]string{
		"": want, "?q=ECHO+returns": want, "?plugin=com.example.echo": want,
		"?q=echo+lathe": `{"tools":[]}`, "?plugin=com.example.save": `{"tools":[]}`,
	} {
		if got := s.send("GET", "/api/ai/actions"+query, "").expect(t, 200); got.body != want {
			t.Errorf("%q gave %s", query, got.body)
		}
	}
	tag := s.send("GET", "/api/ai/actions", "").header.Get("ETag")
	s.send("GET", "/api/ai/actions", "", "If-None-Match", `"other", W/`+tag).expect(t, 304)
	s.config.Catalog.Set("plugin", nil)
	s.send("GET", "/api/ai/actions", "", "If-None-Match", tag).expect(t, 200, `{"tools":[]}`)
}

func FuzzParseCall(f *testing.F) {
	for _, seed := range []string{`{"tool":"a","input":{"b":[1,"\ud800"]}}`, `{"tool":"a","tool":"b","input":null} `, `{"tool":"a",}`, `{"input":1}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		tool, input, err := parseCall(bytes.Clone(body))
		var fields map[string]json.RawMessage
		valid := json.Unmarshal(body, &fields) == nil && bytes.HasPrefix(fields["tool"], []byte(`"`))
		if valid != (err == nil) {
			t.Fatalf("encoding/json accepts: %v; parseCall: %v", valid, err)
		}
		if !valid || !utf8.Valid(body) {
			return
		}
		var wantTool string
		_ = json.Unmarshal(fields["tool"], &wantTool)
		if wantInput := string(fields["input"]); tool != wantTool || string(input) != wantInput && (wantInput != "null" || input != nil) {
			t.Fatalf("got %q and %s, want %q and %s", tool, input, wantTool, wantInput)
		}
	})
}

// sink is a ResponseWriter that costs nothing.
type sink struct{ header http.Header }

func (s sink) Header() http.Header       { return s.header }
func (sink) WriteHeader(int)             {}
func (sink) Write(p []byte) (int, error) { return len(p), nil }

// BenchmarkInvoke times the router, the guards and the catalog, with no socket and no worker.
func BenchmarkInvoke(b *testing.B) {
	for _, points := range []int{1, 4_000, 150_000} {
		body := `{"projectId":"p1","tool":"echo","input":{"points":[` + strings.Repeat(`{"x":123.456,"y":-654.321},`, points) + `0]}}`
		b.Run(fmt.Sprintf("%dB", len(body)), func(b *testing.B) {
			s := start(b, Config{})
			router, w := s.routes(), sink{http.Header{}}
			request, reader := s.request("POST", invokePath, body), strings.NewReader(body)
			request.Host, request.Body = request.URL.Host, io.NopCloser(reader)
			b.SetBytes(int64(len(body)))
			b.ReportAllocs()
			for b.Loop() {
				reader.Reset(body)
				router.ServeHTTP(w, request)
			}
			if w.header.Get("Cache-Control") != "" {
				b.Fatal("the call was refused")
			}
		})
	}
}

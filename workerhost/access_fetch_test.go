package workerhost_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"

	"github.com/pluginhost/pluginhost/workerhost"
)

func flush(w http.ResponseWriter, text string) {
	_, _ = io.WriteString(w, text)
	_ = http.NewResponseController(w).Flush()
}

// raw answers with exactly these bytes, and hangs up.
func raw(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, text)
		_ = conn.Close()
	}
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_, _ = fmt.Fprintf(w, "%s %s %s|%s", r.Method, r.RequestURI, r.Header.Get("Content-Type"), body)
}

func TestFetchSendsWhatItIsGiven(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.erp.handle(echo)
	s.gives("text_w", input{"url": "$ERP//a%2Fb/ä 100%|?q=a b#fragment", "method": "PATCH", "body": "ö"}, `PATCH //a%2Fb/%C3%A4%20100%25%7C?q=a%20b text/plain;charset=UTF-8|ö`)
	s.gives("upload", input{"kind": "stream"}, `POST / |G21`)
	s.gives("upload", input{"kind": "form"}, `multipart/form-data; boundary=`, `name=\"file\"; filename=\"a.nc\"`, `\r\n\r\nG21\r\n`)
	s.erp.seen.take()
	s.gives("text", input{"headers": input{"x-name": "Fräser", "host": "admin.example", "proxy-authorization": "a", "upgrade": "websocket", "content-length": "9"}})
	seen := s.erp.seen.take()[0]
	equal(t, "http://"+seen.Host, s.erp.URL)
	equal(t, fmt.Sprint(seen.Header), "map[Accept:[*/*] Accept-Encoding:[gzip, deflate, br] User-Agent:[plugin-sidecar] X-Name:[Fr\xe4ser]]")

	s.erp.handle(raw("HTTP/1.1 404 No Such Part\r\nX-Name: Fr\xe4ser\r\nX-Name: 2\r\nContent-Length: 4\r\n\r\ngone"))
	s.gives("whole", nil, `{"status":404,"statusText":"No Such Part","url":"`+s.erp.URL+`/","redirected":false,"headers":{"content-length":"4","x-name":"Fräser, 2"},"body":"gone"}`)
	s.erp.handle(raw("HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: other\r\n\r\n"))
	s.gives("text", nil, "TypeError BAD_RESPONSE", "101")
	s.erp.handle(raw("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nshort"))
	s.gives("text", nil, "TypeError ECONNRESET")
}

func TestOnlyGrantedOriginsAreReached(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	other := newServer(t)
	port := strconv.Itoa(int(s.erp.address().Port()))
	for _, target := range []string{other.URL, "https://127.0.0.1:" + port, "http://localhost:" + port, "ws://127.0.0.1:" + port, "file://" + s.parts, "blob:$ERP", "data:,a"} {
		s.gives("text", input{"url": target}, "AccessError NOT_GRANTED", "is not a granted origin")
	}
	s.gives("text", input{"url": "$ERP@" + other.Listener.Addr().String()}, "TypeError")
	s.gives("text", input{"url": "/stock"}, "is not a whole URL")
	equal(t, len(other.seen.take())+len(s.erp.seen.take()), 0)
}

func TestRedirects(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	other := newServer(t)
	s.cdn.handle(echo)
	s.erp.handle(func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.FormValue("status"))
		left, _ := strconv.Atoi(r.FormValue("left"))
		switch {
		case left > 0:
			http.Redirect(w, r, fmt.Sprint("/?left=", left-1), http.StatusFound)
		case status > 0:
			w.Header().Set("Location", r.FormValue("to"))
			w.WriteHeader(status)
		default:
			echo(w, r)
		}
	})
	via := func(status int, to string) string { return fmt.Sprintf("$ERP/?status=%d&to=%s", status, to) }
	s.gives("whole", input{"url": "$ERP/?left=5"}, `"redirected":true`, `/?left=0"`)
	s.gives("text", input{"url": "$ERP/?left=6"}, "OVER_LIMIT", "more than 5 times")
	s.gives("whole", input{"url": via(302, other.URL), "redirect": "manual"}, `"status":302`, `"location":"`+other.URL)
	s.gives("text", input{"url": via(302, "/"), "redirect": "error"}, "TypeError", "redirect")
	for status, want := range map[int]string{301: "GET /b |", 302: "GET /b |", 303: "GET /b |", 307: "POST /b text/plain;charset=UTF-8|x", 308: "|x"} {
		s.gives("text", input{"url": via(status, "b"), "method": "POST", "body": "x"}, want)
	}
	for _, to := range []string{other.URL, "//" + other.Listener.Addr().String(), "file:///", strings.Replace(s.cdn.URL, "//", "//user@", 1)} {
		s.gives("text", input{"url": via(302, to)}, "NOT_GRANTED", "was redirected to")
	}
	// POST reads on the first host only.
	s.gives("text", input{"url": via(307, s.cdn.URL), "method": "POST"}, "READ_ONLY")
	// A secret follows a redirect within its origin, and no further.
	s.gives("text", input{"url": via(302, s.cdn.URL+"/?k=$KEY")}, "SECRET_MISUSE")
	equal(t, len(other.seen.take())+len(s.cdn.seen.take()), 0)
	headers := input{"authorization": "Bearer a", "cookie": "a", "x-key": "$KEY", "x-plain": "a"}
	s.gives("text", input{"url": via(302, s.cdn.URL), "headers": headers}, "GET /")
	equal(t, fmt.Sprint(s.cdn.seen.take()[0].Header), "map[Accept:[*/*] Accept-Encoding:[gzip, deflate, br] User-Agent:[plugin-sidecar] X-Plain:[a]]")
	s.erp.seen.take()
	s.gives("text", input{"url": via(302, "/b"), "headers": headers}, "GET /b")
	equal(t, s.erp.seen.take()[1].Header.Get("x-key"), secret)
}

func TestSecretsGoToTheirHostOnly(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.gives("names", nil, `"secrets":{"key":"`+placeholder+`"}`)
	var body atomic.Value
	s.erp.handle(func(_ http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		body.Store(string(data))
	})
	s.gives("text", input{"url": "$ERP/$KEY?k=$KEY&b=1", "method": "POST", "body": "$KEY", "headers": input{"authorization": "Bearer $KEY"}})
	equal(t, body.Load(), any(placeholder))
	s.gives("text", input{"basic": "shop:$KEY"})
	seen := s.erp.seen.take()
	_, password, _ := seen[1].BasicAuth()
	equal(t, fmt.Sprint(seen[0].Header.Get("Authorization"), seen[0].URL.Query(), password), "Bearer "+secret+"map[b:[1] k:["+secret+"]]"+secret)
	equal(t, seen[0].URL.Path, "/"+placeholder)

	for _, request := range []input{
		{"url": s.cdn.URL + "?k=$KEY"}, {"url": s.cdn.URL + "/$KEY"}, {"url": s.cdn.URL, "basic": "$KEY:"},
		{"url": s.cdn.URL, "headers": input{"a": "$KEY"}}, {"url": s.cdn.URL, "method": "PUT", "body": "$KEY"},
	} {
		s.gives("text_w", request, "AccessError SECRET_MISUSE: the secret key is for the host erp")
	}
	equal(t, len(s.cdn.seen.take()), 0)

	s.regrant(func(a *workerhost.Access) { a.Secrets["key"] = "a\r\nX-Admin: 1" })
	s.gives("text", input{"headers": input{"a": "$KEY"}}, "has a line break")
	s.regrant(func(a *workerhost.Access) { a.Secrets = nil })
	s.gives("text", input{"headers": input{"a": "$KEY"}}, "the secret key is not set")
	equal(t, len(s.erp.seen.take()), 0)
}

func TestSecretsAreMaskedInAllThatComesBack(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	const word = "s3cr3tvalue91"
	quoted, _ := json.Marshal(secret)
	s.erp.handle(raw(fmt.Sprintf("HTTP/1.1 401 Bad %s\r\nX-Echo: %[1]s\r\n\r\n%[1]s %s %s %s", secret,
		url.QueryEscape(secret), bytes.ReplaceAll(quoted, []byte("/"), []byte(`\/`)), base64.StdEncoding.EncodeToString([]byte(secret)))))
	s.gives("whole", nil, `"statusText":"Bad `+placeholder, `"x-echo":"`+placeholder, strings.ReplaceAll(`"body":"$ $ \"$\" $"`, "$", placeholder))

	s.erp.handle(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/?"+r.URL.RawQuery, http.StatusFound)
		case "/slowly":
			for _, c := range secret {
				flush(w, string(c))
				time.Sleep(time.Millisecond)
			}
		case "/cut":
			flush(w, secret[:len(secret)-1])
			panic(http.ErrAbortHandler)
		case "/zipped":
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = w.Write(compressed("gzip", []byte(secret)))
		default:
			flush(w, r.Header.Get("Authorization"))
		}
	})
	s.gives("whole", input{"url": "$ERP/moved?k=$KEY"}, `/?k=`+placeholder)
	s.gives("text", input{"url": "$ERP/slowly"}, `"`+placeholder+`"`)
	s.gives("text", input{"url": "$ERP/zipped", "headers": input{"accept-encoding": "zstd"}}, `"`+placeholder+`"`)
	s.gives("text", input{"basic": "me:$KEY"}, `"Basic `+base64.StdEncoding.EncodeToString([]byte("me:"+placeholder))+`"`)
	s.gives("text", input{"url": "$ERP/cut"}, "ECONNRESET")

	s.regrant(func(a *workerhost.Access) { a.Secrets["key"] = word })
	s.uses.take()
	for _, answer := range []string{
		"HTTP/1.1 200 OK\r\nX-" + word + ": 1\r\n\r\n", word + "\r\n\r\n", "HTTP/1.1 200 OK\r\n" + word + "\r\n\r\n",
		"HTTP/1.1 302 Found\r\nLocation: ftp://" + word + ".example\r\n\r\n", "HTTP/1.1 200 OK\r\nContent-Encoding: " + word + "\r\n\r\na",
	} {
		s.erp.handle(raw(answer))
		if shown := s.gives("whole", nil) + fmt.Sprint(s.uses.take()); strings.Contains(strings.ToLower(shown), word) {
			t.Errorf("%q gave %s", answer, shown)
		}
	}
}

func compressed(encoding string, data []byte) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	switch encoding {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "deflate":
		w = zlib.NewWriter(&out)
	case "Deflate":
		w, _ = flate.NewWriter(&out, flate.BestSpeed)
	case "br":
		w = brotli.NewWriterLevel(&out, 1)
	}
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func TestCompression(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	serve := func(encoding string, body []byte) {
		s.erp.handle(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", encoding)
			_, _ = w.Write(body)
		})
	}
	for _, encoding := range []string{"gzip", "deflate", "Deflate", "br"} {
		whole := compressed(encoding, []byte(strings.Repeat("Fräser ", 100)))
		serve(encoding, whole)
		s.gives("size", nil, "800")
		serve(encoding, whole[:len(whole)-5])
		s.gives("size", nil, "TypeError")
		serve(encoding, nil)
		s.gives("text", nil, `""`)
	}
	serve("gzip, br", compressed("br", compressed("gzip", []byte("twice"))))
	s.gives("text", nil, `"twice"`)
	serve("zstd", []byte("data"))
	s.gives("text", nil, "TypeError BAD_RESPONSE", `the encoding \"zstd\"`)
	serve("br", compressed("br", make([]byte, 16<<20+1)))
	s.gives("size", nil, "OVER_LIMIT", "16 MiB")
}

func TestBodiesAreLimited(t *testing.T) {
	t.Parallel()
	s := newShop(t, func(s *shop) { s.options.Access.Secrets = nil })
	s.erp.handle(func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body)
		switch r.URL.Path {
		case "/most":
			_, _ = w.Write(make([]byte, 16<<20))
		case "/announced":
			w.Header().Set("Content-Length", "99999999")
			flush(w, "")
			<-r.Context().Done()
		case "/flood":
			for chunk := make([]byte, 1<<16); r.Context().Err() == nil; {
				_, _ = w.Write(chunk)
			}
		case "/headers":
			w.Header().Set("X-Flood", strings.Repeat("a", 1<<20))
		default:
			_, _ = fmt.Fprint(w, size)
		}
	})
	s.gives("size", input{"url": "$ERP/most"}, "16777216")
	s.gives("size", input{"url": "$ERP/announced"}, "AccessError OVER_LIMIT", "16 MiB")
	s.gives("size", input{"url": "$ERP/flood"}, "AccessError OVER_LIMIT", "16 MiB")
	s.gives("size", input{"url": "$ERP/headers"}, "TypeError", "256 KiB of headers")
	s.gives("upload", input{"kind": "bytes", "size": 16 << 20}, "16777216")
	s.gives("upload", input{"kind": "bytes", "size": 16<<20 + 1}, "OVER_LIMIT")
	s.gives("upload", input{"kind": "endless"}, "OVER_LIMIT")
	equal(t, s.Info().Crashes, 0)
}

func TestEightRequestsRunAtOnceAndMoreWait(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	var running, most atomic.Int32
	proceed := make(chan struct{})
	s.erp.handle(func(w http.ResponseWriter, _ *http.Request) {
		if now := running.Add(1); now > most.Load() {
			most.Store(max(now, most.Load()))
		}
		<-proceed
		running.Add(-1)
		_, _ = w.Write(make([]byte, 100_000))
	})
	// No body is read until every response has come.
	calls := []func() (string, error){begin(t.Context(), s.Plugin, "many", `{"count":20}`), begin(t.Context(), s.Plugin, "many", `{"count":20}`)}
	eventually(t, "eight requests", func() bool { return running.Load() >= 8 })
	s.gives("file", input{"action": "list"}, "[]") // other calls go on
	equal(t, running.Load(), 8)
	close(proceed)
	for _, wait := range calls {
		result, err := wait()
		must(t, err)
		equal(t, result, "2000000")
	}
	equal(t, most.Load() <= 8, true)
	connections := map[string]bool{}
	for _, request := range s.erp.seen.take() {
		connections[request.RemoteAddr] = true
	}
	equal(t, len(connections) < 20, true)
}

func TestUnreadResponsesAreBounded(t *testing.T) {
	t.Parallel()
	var sent atomic.Int64
	s := newShop(t, func(s *shop) {
		s.options.Access.Secrets = nil
		s.config.Network.Answer = answerFunc(func(*http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(io.LimitReader(counted{&sent}, 12<<20))}, nil
		})
	})
	ctx, cancel := context.WithCancel(t.Context())
	wait := begin(ctx, s.Plugin, "many", `{"count":40}`)
	eventually(t, "the backlog to fill", func() bool { return sent.Load() > 64<<20 })
	s.gives("file", input{"action": "list"}, "[]")
	equal(t, sent.Load() < 200<<20, true)
	cancel()
	_, err := wait()
	failsWith(t, err, context.Canceled, "")
	s.gives("size", nil, fmt.Sprint(12<<20))
}

// counted reads without end, and counts the bytes.
type counted struct{ total *atomic.Int64 }

func (c counted) Read(p []byte) (int, error) {
	c.total.Add(int64(len(p)))
	return len(p), nil
}

func TestBodiesStream(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	next := make(chan string)
	s.erp.handle(func(w http.ResponseWriter, _ *http.Request) {
		for line := range next {
			flush(w, line+"\n")
		}
	})
	wait := begin(t.Context(), s.Plugin, "lines", "")
	for _, line := range []string{"first", "second"} {
		next <- line
		awaitLog(t, s.Plugin, "got "+line)
	}
	close(next)
	result, err := wait()
	must(t, err)
	equal(t, result, "null")
}

func TestARequestThatIsGivenUpIsHungUpOn(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	var sendsHead atomic.Bool
	arrived, left := make(chan bool, 1), make(chan bool, 1)
	s.erp.handle(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/arrived":
			<-arrived
		case "/left":
			<-left
		default:
			if sendsHead.Load() {
				flush(w, "")
			}
			arrived <- true
			<-r.Context().Done()
			left <- true
		}
	})
	s.gives("abort", input{"when": "head"}, "AbortError")

	ctx, cancel := context.WithCancel(t.Context())
	wait := begin(ctx, s.Plugin, "text", "")
	<-arrived
	cancel()
	<-left
	_, err := wait()
	failsWith(t, err, context.Canceled, "")

	sendsHead.Store(true)
	s.gives("abort", input{"when": "body"}, "AbortError")
	s.gives("abort", input{"when": "cancel"}, "ended")
	s.gives("keep", nil, "200")
	_, _ = <-arrived, <-left
	s.gives("readKept", nil, "OUTSIDE_CALL")
	equal(t, s.Info().Crashes, 0)
}

func TestAServerThatHangsCostsOneCall(t *testing.T) {
	t.Parallel()
	s := newShop(t, func(s *shop) { s.options.Limits.ToolTimeout = time.Second })
	s.erp.handle(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	failsWith(t, callError(t, s.Plugin, "many", `{"count":9}`), workerhost.ErrTimeout, "")
	eventually(t, "a request to another host", func() bool {
		result, _ := s.CallTool(t.Context(), "text", []byte(`{"url":"`+s.cdn.URL+`"}`))
		return string(result) == `"ok"`
	})
	equal(t, s.Info().Crashes, 0)
}

func BenchmarkFetch(b *testing.B) {
	s := newShop(b, func(s *shop) { s.config.OnAccess = nil })
	s.erp.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"stock":7}`) })
	b.Run("Go", func(b *testing.B) {
		client := s.erp.Client()
		for b.Loop() {
			response, err := client.Get(s.erp.URL + "/stock")
			must(b, err)
			var stock any
			must(b, json.NewDecoder(response.Body).Decode(&stock))
			must(b, response.Body.Close())
		}
	})
	b.Run("plugin", func(b *testing.B) {
		s.gives("repeat", input{"count": 1})
		b.ResetTimer()
		s.gives("repeat", input{"count": b.N})
	})
}

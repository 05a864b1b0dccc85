package access

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/http/httpguts"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// Request is a plugin's call of fetch.
type Request struct {
	Method  string      `json:"method"`
	URL     string      `json:"url"`
	Headers [][2]string `json:"headers"`
	// Redirect is "follow", "manual" or "error".
	Redirect string `json:"redirect"`
	Body     []byte `json:"-"`
}

// Response is an answer with every secret masked. Each character of a header's value stands for one byte.
type Response struct {
	Status     int         `json:"status"`
	StatusText string      `json:"statusText"`
	URL        string      `json:"url"`
	Redirected bool        `json:"redirected"`
	Headers    [][2]string `json:"headers"`
	Body       *Body       `json:"-"`
}

// exchange is one fetch, through all its redirects.
type exchange struct {
	gate *Gate
	call Call

	method   string
	location *whatwg.Url
	header   http.Header
	body     []byte
	hops     int
	masks    masks
}

// Fetch blocks until the answer's headers have come. Its body then arrives in
// the background, until it is whole or closed, or ctx ends.
func (g *Gate) Fetch(ctx context.Context, call Call, request Request) (*Response, error) {
	e := &exchange{gate: g, call: call, method: request.Method, body: request.Body}
	if err := e.prepare(request); err != nil {
		return nil, err
	}
	if g.requests.Acquire(ctx, 1) != nil {
		return nil, interrupted(ctx)
	}
	response, err := e.follow(ctx, request.Redirect)
	if err != nil {
		g.requests.Release(1)
		return nil, e.masks.error(err)
	}
	return response, nil
}

func (e *exchange) prepare(request Request) (err error) {
	if e.location, err = whatwg.Parse(request.URL); err != nil {
		return failFetch(badRequest, "the URL is not valid")
	}
	switch upper := strings.ToUpper(e.method); {
	case !httpguts.ValidHeaderFieldName(e.method) || len(e.method) > 20 || upper == "CONNECT" || upper == "TRACE" || upper == "TRACK":
		return failFetch(badRequest, "%q is not a method that fetch may use", plaintext.Cut(e.method, 20))
	case len(e.body) > 0 && (upper == http.MethodGet || upper == http.MethodHead):
		return failFetch(badRequest, "a %s request has no body", upper)
	case len(e.body) > MaxBody:
		return refuse(OverLimit, "the request's body is over the limit of %d MiB", MaxBody>>20)
	}
	e.header = http.Header{}
	size := len(request.URL)
	for _, field := range request.Headers {
		value, ok := toBytes(field[1])
		if !ok || !httpguts.ValidHeaderFieldName(field[0]) || !httpguts.ValidHeaderFieldValue(value) {
			return failFetch(badRequest, "the header %q is not valid", plaintext.Cut(field[0], 60))
		}
		size += len(field[0]) + len(value)
		if !belongsToTransport(field[0]) {
			e.header.Add(field[0], value)
		}
	}
	if size > maxHeaderBytes {
		return refuse(OverLimit, "the request's URL and headers are over the limit of %d KiB", maxHeaderBytes>>10)
	}
	// The host must be able to read the body, or it could not mask it.
	identity := e.header.Get("Range") != "" || e.header.Get("Accept-Encoding") == "identity"
	e.header.Set("Accept-Encoding", acceptedEncodings)
	if identity {
		e.header.Set("Accept-Encoding", "identity")
	}
	for name, value := range map[string]string{"Accept": "*/*", "User-Agent": "plugin-sidecar"} {
		if e.header[name] == nil {
			e.header.Set(name, value)
		}
	}
	return nil
}

func (e *exchange) follow(ctx context.Context, mode string) (*Response, error) {
	for {
		origin := originOf(e.location)
		reply, err := e.send(ctx, origin)
		use := Use{Origin: plaintext.Cut(e.masks.text(origin), 300), Method: e.method}
		if err == nil {
			use.Status = reply.StatusCode
		}
		e.gate.report(e.call, use, err)
		if err != nil {
			return nil, err
		}
		target := reply.Header.Get("Location")
		if !isRedirect(reply.StatusCode) || target == "" || mode == "manual" {
			return e.respond(reply)
		}
		reply.discard()
		if mode == "error" {
			return nil, failFetch(badResponse, `%s answered with a redirect, and the option redirect is "error"`, origin)
		}
		if err := e.redirect(origin, reply.StatusCode, target); err != nil {
			return nil, err
		}
	}
}

// reply is a server's answer. release ends its context.
type reply struct {
	*http.Response
	lease   *lease
	ctx     context.Context
	release func()
}

func (r reply) discard() {
	_ = r.Body.Close()
	r.release()
}

// send makes one request, under the grant as it is now.
func (e *exchange) send(ctx context.Context, origin string) (reply, error) {
	grant := e.gate.current.Load()
	server, err := e.admit(grant, origin)
	if err != nil {
		return reply{}, err
	}
	e.masks.add(grant.mask())
	target, header, err := e.fillSecrets(grant, origin)
	if err != nil {
		return reply{}, err
	}
	transport, err := server.transport()
	if err != nil {
		return reply{}, err
	}
	ctx, release := server.bind(ctx)
	request, err := http.NewRequestWithContext(ctx, e.method, target, bytes.NewReader(e.body))
	if err != nil {
		release()
		return reply{}, failFetch(badRequest, "the URL is not valid")
	}
	request.Header = header
	response, err := transport.RoundTrip(request) //nolint:bodyclose // by discard
	if err != nil {
		defer release()
		return reply{}, e.gate.world.Network.explain(ctx, origin, err)
	}
	if response.Body == nil { // an Answer may leave it out
		response.Body = http.NoBody
	}
	answer := reply{Response: response, lease: server.lease, ctx: ctx, release: release}
	if response.StatusCode < http.StatusOK { // after a 101 the body is the bare connection, which no context ends
		answer.discard()
		return reply{}, failFetch(badResponse, "%s answered with the status %d, which fetch cannot take", origin, response.StatusCode)
	}
	return answer, nil
}

func (e *exchange) respond(reply reply) (*Response, error) {
	response := &Response{
		Status: reply.StatusCode, URL: e.masks.text(e.location.Href(true)), Redirected: e.hops > 0,
		StatusText: fromBytes(e.masks.text(strings.TrimSpace(strings.TrimPrefix(reply.Status, strconv.Itoa(reply.StatusCode))))),
	}
	for name, values := range reply.Header {
		for _, value := range values {
			response.Headers = append(response.Headers, [2]string{strings.ToLower(e.masks.text(name)), fromBytes(e.masks.text(value))})
		}
	}
	var err error
	if response.Body, err = e.receive(reply); err != nil {
		reply.discard()
		return nil, err
	}
	return response, nil
}

// strictPath escapes what a browser leaves in a path and net/url does not. Faced
// with those, net/url would fail, or escape the whole path anew and lose a %2F.
func strictPath(path string) string {
	var out strings.Builder
	for i := range len(path) {
		_, escaped := hexAt([]byte(path[i+1:min(i+3, len(path))]), 2)
		if c := path[i]; c == '%' && !escaped || strings.IndexByte("|^\\", c) >= 0 {
			out.WriteString(url.QueryEscape(path[i : i+1]))
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

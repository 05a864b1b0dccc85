package access

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// Network is workerhost.Network, which describes the fields.
type Network struct {
	Answer  http.RoundTripper
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, to netip.AddrPort) (net.Conn, error)
	Proxy   func(*http.Request) (*url.URL, error)
	TLS     *tls.Config
}

const (
	connectTimeout = 10 * time.Second
	// nextAddressDelay is how long one address of a name has before the next is tried beside it (RFC 8305).
	nextAddressDelay = 250 * time.Millisecond
	maxHeaderBytes   = 256 << 10
	// Behind a proxy, a name's look-up is repeated this often, and may take this long.
	proxiedCheckLife    = 30 * time.Second
	proxiedCheckTimeout = 2 * time.Second
)

func (w *World) newServer(binding Binding) *server {
	s := &server{lease: newLease()}
	s.transport = sync.OnceValues(func() (http.RoundTripper, error) {
		if w.Network.Answer != nil {
			return w.Network.Answer, nil
		}
		target, err := url.Parse(binding.Origin)
		if err != nil {
			return nil, err
		}
		proxyFor := w.Network.Proxy
		if proxyFor == nil {
			proxyFor = http.ProxyFromEnvironment
		}
		proxy, err := proxyFor(&http.Request{URL: target})
		if err != nil { // its text may hold the proxy's password
			return nil, failFetch(badRequest, "the proxy for %s is not usable: check HTTP_PROXY and HTTPS_PROXY", binding.Origin)
		}
		transport := &http.Transport{
			TLSClientConfig: w.Network.TLS.Clone(), TLSHandshakeTimeout: connectTimeout, ForceAttemptHTTP2: true,
			MaxIdleConnsPerHost: maxRequests, IdleConnTimeout: time.Minute, MaxResponseHeaderBytes: maxHeaderBytes,
			DisableCompression: true, HTTP2: &http.HTTP2Config{SendPingTimeout: 15 * time.Second},
		}
		s.used.Store(transport)
		guard := func(to netip.AddrPort) error { return w.guard(binding, target.Hostname(), to) }
		if proxy == nil {
			transport.DialContext = w.Network.dialer(guard)
			return transport, nil
		}
		// The operator chose the proxy, so its own address may be any.
		transport.Proxy, transport.DialContext = http.ProxyURL(proxy), w.Network.dialer(func(netip.AddrPort) error { return nil })
		transport.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
			if answer.StatusCode != http.StatusOK {
				return failFetch("ECONNREFUSED", "the proxy refused to connect to %s, with the status %d", binding.Origin, answer.StatusCode)
			}
			return nil
		}
		return &proxied{Transport: transport, network: w.Network, guard: guard}, nil
	})
	return s
}

func (n Network) resolve(ctx context.Context, hostAndPort string) ([]netip.AddrPort, error) {
	host, portText, _ := net.SplitHostPort(hostAndPort)
	port, _ := strconv.ParseUint(portText, 10, 16)
	literal, err := netip.ParseAddr(host)
	addresses := []netip.Addr{literal}
	switch {
	case err == nil:
	case n.Resolve != nil:
		addresses, err = n.Resolve(ctx, host)
	default:
		addresses, err = net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	}
	if err != nil || len(addresses) == 0 {
		return nil, failFetch("ENOTFOUND", "the name %s does not resolve", host)
	}
	all := make([]netip.AddrPort, len(addresses))
	for i, address := range addresses {
		all[i] = netip.AddrPortFrom(address.Unmap(), uint16(port))
	}
	return all, nil
}

// dialer resolves a name once and dials the very addresses that guard has passed, so a second answer cannot differ.
func (n Network) dialer(guard func(netip.AddrPort) error) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, _, hostAndPort string) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		addresses, err := n.resolve(ctx, hostAndPort)
		if err != nil {
			return nil, err
		}
		var passed []netip.AddrPort
		var refusal error
		for _, address := range addresses {
			if err := guard(address); err != nil {
				refusal = err
			} else {
				passed = append(passed, address)
			}
		}
		conn, err := n.dialFirst(ctx, passed)
		if conn == nil {
			return nil, cmp.Or(refusal, err)
		}
		return conn, nil
	}
}

// dialFirst returns the first connection that is made. The caller ends ctx, which stops the other attempts.
func (n Network) dialFirst(ctx context.Context, addresses []netip.AddrPort) (_ net.Conn, firstErr error) {
	type attempt struct {
		conn net.Conn
		err  error
	}
	attempts, returned := make(chan attempt), make(chan struct{})
	defer close(returned)
	for running := 0; running > 0 || len(addresses) > 0; {
		var tryNext <-chan time.Time
		if len(addresses) > 0 {
			to := addresses[0]
			addresses, running, tryNext = addresses[1:], running+1, time.After(nextAddressDelay)
			go func() {
				conn, err := n.dial(ctx, to)
				select {
				case attempts <- attempt{conn, err}:
				case <-returned:
					if err == nil {
						_ = conn.Close()
					}
				}
			}()
		}
		select {
		case done := <-attempts:
			if done.err == nil {
				return done.conn, nil
			}
			running, firstErr = running-1, cmp.Or(firstErr, done.err)
		case <-tryNext:
		}
	}
	return nil, firstErr
}

func (n Network) dial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	if n.Dial != nil {
		return n.Dial(ctx, to)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", to.String())
}

// proxied guards a request that a proxy dials. It cannot see that address, so
// it refuses a name if any of its addresses here is refused. A name that only
// the proxy can resolve is let through, as many company networks need.
type proxied struct {
	*http.Transport
	network Network
	guard   func(netip.AddrPort) error
	passed  atomic.Pointer[time.Time]
}

func (p *proxied) RoundTrip(request *http.Request) (*http.Response, error) {
	if last := p.passed.Load(); last == nil || time.Since(*last) > proxiedCheckLife {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(request.Context()), proxiedCheckTimeout)
		defer cancel()
		port := cmp.Or(request.URL.Port(), map[string]string{"http": "80", "https": "443"}[request.URL.Scheme])
		addresses, _ := p.network.resolve(ctx, net.JoinHostPort(request.URL.Hostname(), port))
		for _, address := range addresses {
			if err := p.guard(address); err != nil {
				return nil, err
			}
		}
		p.passed.Store(new(time.Now()))
	}
	return p.Transport.RoundTrip(request)
}

// explain puts a transport's error in our own words. Its own may quote the server, cut anywhere, and so part of a secret.
func (n Network) explain(ctx context.Context, origin string, err error) error {
	if ctx.Err() != nil {
		return interrupted(ctx)
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if n.Answer != nil {
		return failFetch("NO_ANSWER", "%v", err)
	}
	operation, _ := errors.AsType[*net.OpError](err)
	if operation != nil && operation.Op == "proxyconnect" {
		origin = "the proxy for " + origin
	}
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return failFetch(badCertificate, "the certificate of %s is not trusted: %v", origin, invalid.Err)
	}
	if late, ok := errors.AsType[net.Error](err); ok && late.Timeout() {
		return failFetch("ETIMEDOUT", "%s did not answer in time", origin)
	}
	switch {
	case errors.Is(err, connectionRefused):
		return failFetch("ECONNREFUSED", "%s refused the connection", origin)
	case errors.As(err, new(tls.RecordHeaderError)):
		return failFetch(badResponse, "%s does not speak TLS: is it an http:// server?", origin)
	case operation != nil && operation.Op != "read" && operation.Op != "write":
		return failFetch("ECONNABORTED", "cannot connect to %s: %v", origin, operation.Err)
	case operation != nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return failFetch("ECONNRESET", "%s closed the connection before its answer was complete", origin)
	}
	return failFetch(badResponse, "the answer from %s is not valid HTTP, is damaged, or has over %d KiB of headers", origin, maxHeaderBytes>>10)
}

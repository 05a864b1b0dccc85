package workerhost_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pluginhost/pluginhost/workerhost"
)

// paperNetwork resolves every name to the addresses that a test has set, and records what is dialled. It never connects.
type paperNetwork struct {
	addresses atomic.Value
	dialled   list[string]
}

func (n *paperNetwork) install(s *shop) {
	s.config.Network.Resolve = func(context.Context, string) (all []netip.Addr, _ error) {
		for text := range strings.FieldsSeq(n.addresses.Load().(string)) {
			all = append(all, netip.MustParseAddr(text))
		}
		return all, nil
	}
	s.config.Network.Dial = func(_ context.Context, to netip.AddrPort) (net.Conn, error) {
		n.dialled.add(to.Addr().String())
		return nil, &net.OpError{Op: "dial", Err: errors.New("only on paper")}
	}
}

// try returns what a request dials when the name has these addresses.
func (n *paperNetwork) try(s *shop, addresses, want string) string {
	s.t.Helper()
	n.addresses.Store(addresses)
	if result := s.gives("text", nil); !strings.Contains(result, want) {
		s.t.Errorf("%s gave %s, want %s", addresses, result, want)
	}
	return strings.Join(n.dialled.take(), " ")
}

func TestTheAddressThatIsDialledIsGuarded(t *testing.T) {
	t.Parallel()
	var network paperNetwork
	s := newShop(t, network.install)
	const (
		public  = "203.0.113.7 2001:db8::1 64:ff9b::cb00:7107"
		private = "127.0.0.1 127.8.8.8 ::1 10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 198.18.0.1 fd12::1 fec0::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
		never   = "169.254.0.1 fe80::1 fe80::1%eth0 ::ffff:169.254.0.1 64:ff9b::a9fe:1 0.0.0.0 0.1.2.3 :: 224.0.0.1 ff02::1 255.255.255.255 fd00:ec2::1"
	)
	for _, flag := range []bool{true, false} {
		s.bindERP(workerhost.Origin{URL: "https://erp.example", Private: flag})
		for address := range strings.FieldsSeq(public) {
			equal(t, network.try(s, address, "only on paper"), address)
		}
		for address := range strings.FieldsSeq(private) {
			want := map[bool]string{true: "only on paper", false: "with --private"}[flag]
			equal(t, network.try(s, address, want) != "", flag)
		}
		for address := range strings.FieldsSeq(never) {
			equal(t, network.try(s, address, "AccessError BLOCKED_ADDRESS"), "")
		}
	}
	equal(t, network.try(s, "10.0.0.1 203.0.113.7 169.254.0.1 203.0.113.8", ""), "203.0.113.7 203.0.113.8")
	equal(t, network.try(s, "", "TypeError ENOTFOUND"), "")

	// What the person has typed needs no flag.
	s.bindERP(workerhost.Origin{URL: "http://10.0.0.5:8080"})
	equal(t, network.try(s, "", "only on paper"), "10.0.0.5")
	s.bindERP(workerhost.Origin{URL: "http://localhost:8080"})
	equal(t, network.try(s, "::1 10.0.0.1", ""), "::1")
}

func TestTheOwnListenerIsNeverReached(t *testing.T) {
	t.Parallel()
	var network paperNetwork
	s := newShop(t, network.install)
	s.host.BlockListener(&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 7001})
	s.host.BlockListener(&net.TCPAddr{IP: net.IPv6unspecified, Port: 7002})
	s.bindERP(workerhost.Origin{URL: "http://erp.example:7001", Private: true})
	equal(t, network.try(s, "127.0.0.1 ::ffff:127.0.0.1", "own listener"), "")
	equal(t, network.try(s, "10.9.8.7", "only on paper"), "10.9.8.7")
	s.bindERP(workerhost.Origin{URL: "http://erp.example:7002", Private: true})
	equal(t, network.try(s, "127.0.0.1 127.0.0.2 ::1", "own listener"), "")
	equal(t, network.try(s, "203.0.113.7", "only on paper"), "203.0.113.7")
}

func TestAConnectionDoesNotOutliveItsPrivateFlag(t *testing.T) {
	t.Parallel()
	s := newShop(t, func(s *shop) {
		s.config.Network.Resolve = func(context.Context, string) ([]netip.Addr, error) { return []netip.Addr{s.erp.address().Addr()}, nil }
	})
	origin := fmt.Sprint("http://erp.example:", s.erp.address().Port())
	s.bindERP(workerhost.Origin{URL: origin, Private: true})
	s.gives("text", nil, `"ok"`)
	s.bindERP(workerhost.Origin{URL: origin})
	s.gives("text", nil, "BLOCKED_ADDRESS")
}

func TestRequestsGoThroughTheProxy(t *testing.T) {
	t.Parallel()
	var network paperNetwork
	proxy := newServer(t)
	s := newShop(t, network.install, func(s *shop) {
		s.config.Network.Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(proxy.URL) }
		s.config.Network.Dial = func(_ context.Context, to netip.AddrPort) (net.Conn, error) {
			if to != proxy.address() {
				return nil, fmt.Errorf("%s is not the proxy", to)
			}
			return net.Dial("tcp", to.String())
		}
	})
	s.bindERP(workerhost.Origin{URL: "http://erp.example"})
	network.try(s, "203.0.113.7 10.0.0.1", "with --private")
	network.try(s, "169.254.0.1", "link-local")
	equal(t, len(proxy.seen.take()), 0)
	network.try(s, "", `"ok"`) // only the proxy can resolve it
	equal(t, proxy.seen.take()[0].RequestURI, "http://erp.example/")

	s.bindERP(workerhost.Origin{URL: "https://erp.example"})
	proxy.handle(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) })
	network.try(s, "", "the proxy refused to connect to https://erp.example, with the status 407")
	equal(t, proxy.seen.take()[0].Method, http.MethodConnect)

	proxy.Close()
	network.try(s, "", "the proxy for https://erp.example refused the connection")
}

func TestCertificatesAreChecked(t *testing.T) {
	t.Parallel()
	secure := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Proto) }))
	secure.EnableHTTP2, secure.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(secure.Close)
	roots := x509.NewCertPool()
	roots.AddCert(secure.Certificate())

	s := newShop(t)
	s.bindERP(workerhost.Origin{URL: secure.URL})
	s.gives("text", nil, "TypeError BAD_CERTIFICATE", "is not trusted")
	s.bindERP(workerhost.Origin{URL: strings.Replace(s.erp.URL, "http", "https", 1)})
	s.gives("text", nil, "does not speak TLS")

	trusting := newShop(t, func(s *shop) {
		s.config.Network.TLS = &tls.Config{RootCAs: roots}
		s.options.Access.Hosts["erp"] = workerhost.Origin{URL: secure.URL}
	})
	trusting.gives("text", nil, `"HTTP/2.0"`)
}

type answerFunc func(*http.Request) (*http.Response, error)

func (f answerFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestAnAnswerTakesThePlaceOfTheNetwork(t *testing.T) {
	t.Parallel()
	var network paperNetwork
	s := newShop(t, network.install, func(s *shop) {
		s.options.Access.Hosts["erp"] = workerhost.Origin{URL: "https://erp.example"}
		s.config.Network.Answer = answerFunc(func(r *http.Request) (*http.Response, error) {
			if r.URL.Path != "/" {
				return nil, errors.New("the test has no answer")
			}
			return &http.Response{StatusCode: http.StatusCreated, Body: io.NopCloser(strings.NewReader(r.FormValue("k")))}, nil
		})
	})
	s.gives("whole", input{"url": "$ERP?k=$KEY"}, `"status":201`, `"body":"`+placeholder)
	s.gives("text", input{"url": "$ERP/other"}, "the test has no answer")
	s.gives("text", input{"url": "https://other.example"}, "NOT_GRANTED")
	equal(t, len(network.dialled.take()), 0)
}

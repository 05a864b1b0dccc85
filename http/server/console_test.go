package server

import (
	"flag"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/chat/modeltest"
	"github.com/pluginhost/pluginhost/internal/browsertest"
)

var thorough = flag.Bool("browsers", false, "also run the console's slow tests: Firefox, and many tabs")

func skipUnlessThorough(t *testing.T) {
	if !*thorough {
		t.Skip(`"make browsers" runs it`)
	}
}

func TestConsoleInChromium(t *testing.T) { testConsole(t, browsertest.Chromium(t)) }

func TestConsoleInFirefox(t *testing.T) {
	skipUnlessThorough(t)
	testConsole(t, browsertest.Firefox(t))
}

func testConsole(t *testing.T, browser browsertest.Page) {
	for _, flow := range []struct {
		name string
		act  func(*visit)
	}{
		{"signing in and out", signingInAndOut},
		{"switches", switches},
		{"a tool's switch", aToolsSwitch},
		{"places of faults", placesOfFaults},
		{"a small screen", aSmallScreen},
		{"add-on consent", addonConsent},
		{"granting access", grantingAccess},
		{"a suggested private address", aSuggestedPrivateAddress},
		{"a broken list", aBrokenList},
		{"forms", forms},
		{"forms and JSON", formsAndJSON},
		{"writes", writes},
		{"markup is text", markupIsText},
		{"images and files", imagesAndFiles},
		{"calls", calls},
		{"chat approvals", chatApprovals},
		{"chat survives", chatSurvives},
		{"many tabs", manyTabs}, // last, because it leaves them open
	} {
		t.Run(flow.name, func(t *testing.T) {
			v := newVisit(t, browser.For(t))
			flow.act(v)
			v.Lacks("hr[id]") // each text of the fixtures would make one, if it were taken for HTML
		})
	}
}

// visit is a browser on a site of its own, which it reaches through a proxy that can fail.
type visit struct {
	browsertest.Page
	t     *testing.T
	site  *site
	model *modeltest.Server
	url   string
	// offline drops every request of the API. touched is set by a request that only a plugin's SVG makes.
	offline, touched atomic.Bool
}

func newVisit(t *testing.T, page browsertest.Page) *visit {
	v := &visit{Page: page, t: t, model: modeltest.Start(t)}
	v.site = startSite(t, Config{Model: v.model.Client(), AllowHosts: []string{"127.0.0.1"}, DataDir: "/srv/my data", StateDir: "/srv/state"})
	v.site.add("testdata/console.txtar")

	target, _ := url.Parse(v.site.URL())
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0) // a page that leaves cancels its requests
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v.touched.CompareAndSwap(false, r.URL.Path == "/touched")
		if v.offline.Load() && strings.HasPrefix(r.URL.Path, "/api/") {
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	v.url = front.URL
	v.Resize(1280, 900)
	return v
}

func (v *visit) link() string { return strings.Replace(v.site.ConsoleLink(), v.site.URL(), v.url, 1) }

// enter signs in, and follows links of the page.
func (v *visit) enter(routes ...string) {
	v.t.Helper()
	v.Open(v.link())
	v.follow(routes...)
}

func (v *visit) follow(routes ...string) {
	v.t.Helper()
	for _, route := range routes {
		v.Click(`a[href="#/` + route + `"]`)
		v.Has(`a[href="#/` + route + `"]:is([aria-current=page], [aria-current=true])`)
	}
}

func (v *visit) enableLathe() {
	v.site.send("PUT", pluginsPath+"/com.example.lathe", `{"enabled":true}`).expect(v.t, 200)
}

func (v *visit) invoke(tool string) {
	v.t.Helper()
	v.site.send("POST", invokePath, `{"tool":"plugin_com_example_`+tool+`"}`).expect(v.t, 200)
}

// audited checks how often the audit log holds a text.
func (v *visit) audited(text string, times int) {
	v.t.Helper()
	if trail := v.site.auditTrail(); strings.Count(trail, text) != times {
		v.t.Errorf("want %s %d times in\n%s", text, times, trail)
	}
}

func TestTheConsoleHasAStrictPolicy(t *testing.T) {
	policy := start(t, Config{}).send("GET", "/", "", "Authorization", "").expect(t, 200, "<!doctype html>").header.Get("Content-Security-Policy")
	for _, want := range []string{"default-src 'none'", "script-src 'self';", "img-src 'self' data:;", "frame-ancestors 'none'", "require-trusted-types-for"} {
		if !strings.Contains(policy, want) {
			t.Errorf("no %s in %s", want, policy)
		}
	}
}

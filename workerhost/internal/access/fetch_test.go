package access

import (
	"net/http"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

type answer func(*http.Request) *http.Response

func (a answer) RoundTrip(request *http.Request) (*http.Response, error) { return a(request), nil }

// The plugin chooses the URL and the server the redirect, and both are parsed in the host.
func TestNoURLLeavesTheGrantedOrigin(t *testing.T) {
	const origin = "https://erp.invalid"
	pieces := rapid.SampledFrom([]string{
		origin, "https:", "file:", "blob:", "x:", "//", "/", `\`, "erp.invalid", "other.invalid", "@", ":", ":443", ":99999", "?", "#", ".", "..", "%", "%2e", "%00", "%ff",
		"[", "]", "::", "0x", "1", "xn--", "C|", " ", "\t", "\x00", "\xff", "é", "。", "\u00ad", Placeholder("key"),
	})
	urls := rapid.Map(rapid.SliceOfN(pieces, 0, 8), func(parts []string) string { return strings.Join(parts, "") })
	asked := pluginsdk.Access{Hosts: map[string]pluginsdk.HostAccess{"erp": {}}, Secrets: map[string]pluginsdk.SecretAccess{"key": {Host: "erp"}}}
	rapid.Check(t, func(t *rapid.T) {
		first, next := rapid.SampledFrom([]string{"", origin, origin + "/"}).Draw(t, "start")+urls.Draw(t, "url"), urls.Draw(t, "redirect")
		world := &World{Network: Network{Answer: answer(func(request *http.Request) *http.Response {
			if request.URL.Scheme+"://"+request.Host != origin || request.URL.User != nil {
				t.Fatalf("%s was sent", request.URL)
			}
			return &http.Response{StatusCode: http.StatusFound, Header: http.Header{"Location": {next}}}
		})}}
		gate := world.NewGate("com.example.shop")
		gate.Set(Grant{Asked: asked, Hosts: map[string]Binding{"erp": {Origin: origin}}, Secrets: map[string]string{"key": "open/sesame@#"}})
		if response, err := gate.Fetch(t.Context(), Call{Asked: asked}, Request{Method: http.MethodGet, URL: first}); err == nil {
			response.Body.Close()
		}
	})
}

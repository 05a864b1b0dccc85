package pluginsdk_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

func TestAccessIsRead(t *testing.T) {
	manifest, err := pluginsdk.ParseManifest([]byte(strings.Replace(typical, "{", `{"access": {
		"hosts": {"erp": {"why": 1}, "erp": {"why": "Stock.", "origin": "HTTPS://ERP.example.com:443/", "readMethods": ["POST", "POST"]}},
		"secrets": {"key": {"why": "Signs in.", "host": "erp"}},
		"folders": {"parts": {"why": "Saves.", "write": true}},
		"storage": {"why": "Log."}},`, 1)))
	if err != nil {
		t.Fatal(err)
	}
	want := pluginsdk.Access{
		Hosts:   map[string]pluginsdk.HostAccess{"erp": {Why: "Stock.", Origin: "https://erp.example.com", ReadMethods: []string{"POST"}}},
		Secrets: map[string]pluginsdk.SecretAccess{"key": {Why: "Signs in.", Host: "erp"}},
		Folders: map[string]pluginsdk.FolderAccess{"parts": {Why: "Saves.", Write: true}},
		Storage: &pluginsdk.StorageAccess{Why: "Log."},
	}
	if diff := cmp.Diff(want, manifest.Access); diff != "" {
		t.Error(diff)
	}
}

func TestParseOrigin(t *testing.T) {
	for text, want := range map[string]string{
		"http://Example.com:80/":     "http://example.com",
		"https://example.com:8443":   "https://example.com:8443",
		"https://bücher.example":     "https://xn--bcher-kva.example",
		"http://0x7f.1":              "http://127.0.0.1",
		"http://[0:0::1]:81":         "http://[::1]:81",
		"erp.example.com:8443":       `error: did you mean "https://erp.example.com:8443"?`,
		"https://example.com/v2?k=1": `error: no path, query or fragment (did you mean "https://example.com"?)`,
		"https://me:pw@example.com":  "error: no user name",
		"https://*.example.com":      "error: without wildcards",
		"https://example.com:65536":  "error: is not an origin",
	} {
		got, err := pluginsdk.ParseOrigin(text)
		if message, fails := strings.CutPrefix(want, "error: "); !fails && got != want || fails && (err == nil || !strings.Contains(err.Error(), message)) {
			t.Errorf("%s: got %q, %v; want %s", text, got, err, want)
		}
	}
}

func FuzzParseOrigin(f *testing.F) {
	f.Add("https://example.com:8443/")
	f.Add("http://[::ffff:10.0.0.1]")
	f.Fuzz(func(t *testing.T, text string) {
		if origin, err := pluginsdk.ParseOrigin(text); err == nil {
			if again, err := pluginsdk.ParseOrigin(origin); again != origin {
				t.Fatalf("%q gives %q, and that gives %q, %v", text, origin, again, err)
			}
		}
	})
}

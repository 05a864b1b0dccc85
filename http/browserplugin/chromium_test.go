package browserplugin_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"github.com/pluginhost/pluginhost/internal/archive/archivetest"
	"github.com/pluginhost/pluginhost/internal/browsertest"
)

// Each key of testdata/expected.json is a scenario of testdata/host.html.
func TestInChromium(t *testing.T) {
	application := httptest.NewServer(http.FileServer(http.Dir("testdata")))
	defer application.Close()
	s := start(t, t.TempDir(), application.URL)
	testdata := archivetest.Read(t, os.DirFS("testdata"))
	s.installEnabled("com.example.cut-length", archivetest.Read(t, os.DirFS("example")))
	s.send("PUT /com.example.cut-length/config", `{"decimals":1}`).expect(200)
	for _, id := range []string{"probe", "throwing"} {
		s.installEnabled(id, files{"manifest.json": manifest(id, nil), "main.js": testdata[id+".js"]})
	}
	var expected object
	must(t, json.Unmarshal([]byte(testdata["expected.json"]), &expected))

	tab := browsertest.Start(t)
	must(t, chromedp.Do(tab, chromedp.Navigate(application.URL+"/host.html")))
	for _, name := range slices.Sorted(maps.Keys(expected)) {
		got, err := chromedp.Run(tab, chromedp.Evaluate[any](fmt.Sprintf("scenarios.%s(%q, %q)", name, s.url, ownerToken), chromedp.EvalAwaitPromise))
		must(t, err)
		if diff := cmp.Diff(expected[name], got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	// The probe sent a request to disable itself, whose answer it could not read.
	s.send("GET /probe", "").expect(200, `"enabled":true`)

	// Opened as a page of its own, a plugin's file does not have the sidecar's origin either.
	must(t, chromedp.Do(tab, chromedp.Navigate(s.url+s.ticketPath("probe")+"main.js")))
	if origin, err := chromedp.Run(tab, chromedp.Evaluate[string]("origin")); origin != "null" {
		t.Errorf("the origin is %q: %v", origin, err)
	}
}

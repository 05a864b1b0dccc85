package workerhost_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

func TestKyAndAxios(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{"ky", "axios"} {
		installed := filepath.Join("..", "node_modules", name)
		if _, err := os.Stat(installed); err != nil && os.Getenv("CI") == "" {
			t.Skip(`it needs "npm ci"`)
		}
		must(t, os.CopyFS(filepath.Join(dir, "node_modules", name), os.DirFS(installed)))
	}
	source, err := os.ReadFile("testdata/clients.js")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "clients.js"), source, 0o600))

	s := newShop(t)
	s.erp.handle(func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); r.URL.Path {
		case "/stock":
			key := r.Header.Get("Authorization")
			fmt.Fprintf(w, "%q", fmt.Sprint(r.Method, " ", r.URL.Query().Get("sku"), string(body), " ", key == "Bearer "+secret, " ", key))
		case "/hang":
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	})
	options := toolOptions(t, "com.example.clients", dir, "clients.js")
	options.Manifest.Access, options.Access = s.options.Manifest.Access, s.options.Access
	plugin := enable(t, s.host, dir, options)
	const answers = `["GET M 6 true Bearer ` + placeholder + `","POST {\"n\":2} true Bearer ` + placeholder + `",`
	equal(t, call(t, plugin, "viaKy", ""), answers+`"HTTPError 404","AccessError READ_ONLY","TimeoutError"]`)
	equal(t, call(t, plugin, "viaAxios", ""), answers+`"AxiosError 404","AccessError READ_ONLY","ETIMEDOUT"]`)
}

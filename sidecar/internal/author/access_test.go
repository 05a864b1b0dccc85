package author_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/sidecar/internal/author"
	"github.com/pluginhost/pluginhost/workerhost/workertest"
)

func TestTestsNeedNoGrant(t *testing.T) {
	project, out := newProject("testdata/access")
	tally, err := project.Test(t.Context(), "")
	if err != nil || tally != (author.Tally{Passed: 3, Failed: 1}) || !strings.Contains(out.text.String(), "FAIL  index.test.js: must fail") {
		t.Errorf("%+v, %v\n%s", tally, err, &out.text)
	}
}

func TestDevFollowsTheRealGrant(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/access")))
	erp := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, len(r.Header.Get("X-Key"))) }))
	defer erp.Close()
	own := httptest.NewServer(http.NotFoundHandler())
	defer own.Close()
	manager, err := extensions.New(extensions.Config{DataDir: t.TempDir(), StateDir: t.TempDir(), Catalog: catalog.New(nil), WorkerCommand: workertest.Command()})
	must(t, err)
	defer manager.Close(t.Context())
	project, out := newProject(dir)
	project.Manager, project.Listener = manager, own.Listener.Addr()
	preview := &extensions.Preview{Catalog: catalog.New(nil)}
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { project.Dev(ctx, preview) })
	defer running.Wait()
	defer cancel()

	awaitNeed := func() {
		out.await(t, "sidecar plugin grant "+dir)
		if listed, _ := preview.Plugins(); len(listed) != 1 || listed[0].State != extensions.NeedsGrant || len(preview.Catalog.All()) > 0 {
			t.Fatalf("the console would show %+v", listed)
		}
	}
	review, err := manager.ReviewAccess(dir, nil)
	must(t, err)
	for origin, want := range map[string]string{erp.URL: `"10"`, own.URL: "own listener"} {
		awaitNeed()
		must(t, manager.GrantPlugin(ctx, extensions.Actor{}, dir, review.Digest, extensions.Values{
			Hosts: map[string]policy.Host{"erp": {Origin: origin}}, Folders: map[string]string{"parts": t.TempDir()},
			Secrets: map[string]extensions.Secret{"key": {Value: "opensesame"}},
		}))
		out.await(t, "serving plugin_com_example_shop_get")
		if result, err := preview.Catalog.Call(ctx, catalog.Caller{}, "plugin_com_example_shop_get", nil); err != nil || !strings.Contains(string(result.JSON), want) {
			t.Errorf("got %s, %v; want %s", result.JSON, err, want)
		}
		_, err = manager.RevokePlugin(ctx, extensions.Actor{}, dir)
		must(t, err)
	}
	awaitNeed()
}
